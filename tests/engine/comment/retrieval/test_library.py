import pytest

from limner.engine.budget import Budget
from limner.engine.comment.declarations import Declaration
from limner.engine.comment.retrieval import library as module
from limner.engine.comment.retrieval.library import Library
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.workspace import Workspace
from tests.support import at_cursor, write_files

WANTED = Profile(Declaration("method", "getQuota", "Other", returns="int"))


def tenant(sentence, body="return quota;"):
    return f"class Tenant {{ /** {sentence}. */ int getQuota() {{ {body} }} }}"


def loaded(root, budget=None):
    workspace = Workspace([root], None)
    workspace.load()
    library = Library(workspace)
    library.load(budget or Budget(), lambda message, share: None)
    return workspace, library


def found(library, path=None):
    return [profile.declaration.summary for profile in library.like(WANTED, path)]


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path, {"Tenant.java": tenant("Gets the saved quota"), "Plain.java": "class Plain {}"})


def test_it_follows_buffers_and_the_disk(root):
    workspace, library = loaded(root)
    path = root / "Tenant.java"
    assert found(library) == ["Gets the saved quota"]
    assert found(library, path) == []
    workspace.update(path, tenant("Gets the typed quota"))
    assert (found(library), len(library)) == (["Gets the typed quota"], 1)
    workspace.update(path, None)
    assert found(library) == ["Gets the saved quota"]
    path.unlink()
    workspace.refresh()
    assert (found(library), len(library)) == ([], 0)


def test_editing_a_body_leaves_the_main_index_alone(root):
    workspace, library = loaded(root)
    main = library._large
    workspace.update(root / "Tenant.java", tenant("Gets the saved quota", "return limit;"))
    assert "limit" in library.like(WANTED, None)[0].body
    assert library._large is main


def test_a_restart_reads_only_changed_files(root, monkeypatch):
    loaded(root)
    write_files(root, {"Second.java": tenant("Gets the second quota")})
    read, documented = [], module.documented
    monkeypatch.setattr(module, "documented", lambda file: read.append(file.path.name) or documented(file))
    assert sorted(found(loaded(root)[1])) == ["Gets the saved quota", "Gets the second quota"]
    assert read == ["Second.java"]


def test_what_a_deadline_left_is_read_later(root):
    _, library = loaded(root, Budget(0))
    assert len(library) == 0
    assert found(library) == ["Gets the saved quota"]


def test_a_branch_switch_is_taken_in_behind_the_request(root):
    workspace, library = loaded(root)
    write_files(root, {f"T{number}.java": tenant(f"Gets quota {number}") for number in range(250)})
    workspace.refresh()
    found(library)
    library._rebuilder.join()
    assert len(library) == len(library._large) == 251


def test_a_neighbour_in_another_file_lends_its_sentence_only_to_a_related_type(open_project):
    workspace, commenter = open_project({"Tenant.java": tenant("Gets the quota that billing has granted")})

    def hover(owner):
        source = f"class {owner} {{ int $0getQuota() {{ return quota; }} }}"
        return commenter.hover(*at_cursor(source, workspace.folders[0] / f"{owner}.java"), Budget()).markdown

    assert hover("TenantView").startswith("Gets the quota that billing has granted.")
    assert hover("Disk").startswith(("Gets the quota.", "Returns the quota."))


def test_a_damaged_model_is_reported_and_names_still_answer(open_project, tmp_path):
    _, commenter = open_project({}, write_files(tmp_path, {"review/model.json": "{"}))
    assert "damaged" in commenter.status()["problem"]
    assert commenter.hover(*at_cursor("class A { int $0getAge(); }"), Budget()).markdown.startswith("Returns the age.")
