import gzip
import shutil

import pytest

from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk
from limner.engine.java.syntax import JavaFile, walk
from limner.engine.training.corpus.catalogue import open_projects
from limner.engine.training.corpus.manifest import Entry
from limner.engine.training.corpus.mining import mine_corpus
from limner.engine.training.corpus.origins import Origin
from limner.engine.training.corpus.project import NoTypesError, Project
from limner.engine.training.corpus.records import read_contents, read_records, records_path, write_records
from limner.server.cli import main
from tests.engine.training.corpus import class_miner, counting_miner
from tests.support import write_files


def write_project(root, count):
    return write_files(root, {f"src/C{n}.java": f"class C{n} {{ int {root.name}{n}; }}" for n in range(count)})


def mine(sources, out, miners=(class_miner,), **options):
    return list(mine_corpus(open_projects(sources), [miner.__name__ for miner in miners], out, **options))


def everything(out, miner="class_miner"):
    return [record for split in ("train", "validation", "test") for record in read_records(out, miner, split)]


@pytest.fixture
def three(tmp_path):
    return [write_project(tmp_path / name, count) for name, count in (("big", 20), ("mid", 3), ("small", 1))]


def test_records_land_by_miner_split_and_project(tmp_path, three):
    mine(three, tmp_path / "out", [class_miner, counting_miner])
    assert everything(tmp_path / "out", "counting_miner") == [
        {"project": "elsewhere"},
        {"project": "big", "files": 20},
        {"project": "mid", "files": 3},
        {"project": "small", "files": 1},
    ]
    assert list(read_records(tmp_path / "out", "class_miner", "test")) == [{"class": "C0", "own": True}]
    assert list(read_records(tmp_path / "out", "class_miner", "test", ["big"])) == []
    assert read_contents(tmp_path / "out")["mid"].files == {"validation": 3}


def test_two_processes_write_what_one_does(tmp_path):
    source = write_project(tmp_path / "shop", 260)
    mine([source], tmp_path / "one", jobs=1)
    mine([source], tmp_path / "two", jobs=2)
    assert len(everything(tmp_path / "one")) == 260
    assert everything(tmp_path / "one") == everything(tmp_path / "two")


def test_only_what_is_missing_or_stale_is_mined_again(tmp_path, three, monkeypatch):
    def mined(**options):
        outcomes = mine(three, tmp_path / "out", [class_miner, counting_miner], **options)
        return sorted(f"{o.miner[:5]} {o.project}" for o in outcomes if not o.reused and o.project != "_extra")

    assert mined(wanted=["big", "mid"]) == ["class big", "class mid", "count big", "count mid"]
    assert mined() == ["class small", "count small"]
    assert mined() == []
    write_files(three[1], {"src/C0.java": "class C0 { long changed; }"})
    assert mined() == ["class mid", "count mid"]
    monkeypatch.setattr(counting_miner, "VERSION", 2)
    assert mined() == ["count big", "count mid", "count small"]
    assert mined(sample=5) == ["class big", "count big"]
    assert len(everything(tmp_path / "out")) == 5 + 3 + 1
    assert mined(force=True, wanted=["small"]) == ["class small", "count small"]


def test_records_of_an_earlier_corpus_in_the_same_folder_are_not_read(tmp_path, three):
    mine(three, tmp_path / "out")
    mine(three[1:2], tmp_path / "out", [counting_miner])
    assert everything(tmp_path / "out") == []
    mine(three[1:2], tmp_path / "out")
    assert sorted(record["class"] for record in everything(tmp_path / "out")) == ["C0", "C1", "C2"]


def test_bad_files_are_counted_and_cost_only_themselves(tmp_path):
    files = {
        "Latin.java": "class Café { int a; }".encode("cp1252"),
        "Signed.java": "class Signed { int f; } // André".encode("cp1252"),
        "Wide.java": "class Wide { int b; }".encode("utf-16"),
        "Binary.java": b"\xca\xfe\0\0",
        "Trouble.java": "class Trouble { int trouble; }",
        "pom.xml": "",
        "target/Generated.java": "class Generated { int c; }",
        ".git/Hidden.java": "class Hidden { int d; }",
        "src/build/Kept.java": "class Kept { int e; }",
    }
    source = write_files(tmp_path / "shop", files)
    (source / "Dangling.java").symlink_to("nowhere")
    outcomes = mine([source], tmp_path / "out")
    assert sorted(record["class"] for record in everything(tmp_path / "out")) == ["Kept", "Signed", "Wide"]
    assert sum(outcome.skipped for outcome in outcomes) == 1
    assert "Trouble.java: RecursionError('too deep')" in "".join(outcome.failure for outcome in outcomes)
    assert open_projects([source])["shop"].unreadable == 2


def test_archives_and_folders_of_one_name_stay_apart_and_share_no_file(tmp_path):
    folder = write_project(tmp_path / "a/shop", 4)
    archive = shutil.make_archive(tmp_path / "shop", "zip", write_project(tmp_path / "b/shop", 6))
    first, second = open_projects([folder, tmp_path / archive]).values()
    assert first.name != second.name
    assert [sum(map(len, project.files.values())) for project in (first, second)] == [4, 2]
    assert second.duplicates == 4


@pytest.mark.parametrize("entry", [None, Entry(licence="MIT", split="train")], ids=["own", "manifest"])
def test_the_resolver_knows_the_jdk_and_the_rest_of_the_project(tmp_path, jdk, entry):
    files = {
        "p/Store.java": "package p; class Store { static java.io.File home() { return null; } }",
        "p/Use.java": "package p; class Use { void f() { Store.home().delete(); } }",
    }
    project = Project(Origin("shop", write_files(tmp_path, files), "1", entry), jdk, {"train": ("p/Use.java",)})
    file = JavaFile(files["p/Use.java"], tmp_path / "p/Use.java")
    calls = [project.resolver(file).method_of(node) for node in walk(file.root) if node.type == "method_invocation"]
    assert [f"{call.owner}.{call.name}" for call in calls] == ["java.io.File.delete", "p.Store.home"]


def test_a_broken_jdk_ends_the_run_instead_of_skipping_every_file(tmp_path, monkeypatch):
    monkeypatch.setattr(class_miner, "mine", lambda file, project: project.resolver(file))
    origin = Origin("shop", write_project(tmp_path / "shop", 1), "1", Entry(licence="MIT", split="train"))
    project = Project(origin, Jdk(tmp_path / "gone", 21), {"train": ("src/C0.java",)})
    with pytest.raises(NoTypesError, match="gone"):
        list(mine_corpus({"shop": project}, [class_miner.__name__], tmp_path / "out"))


def test_damaged_and_newer_records_say_what_to_do(tmp_path):
    write_records(tmp_path, "m", "train", "p", [{"n": 7**n % 10**9} for n in range(2000)])
    path = records_path(tmp_path, "m", "train", "p")
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(LimnerError, match=r"damaged.*--force"):
        everything(tmp_path, "m")
    path.write_bytes(gzip.compress(b'{"format": 99}\n'))
    with pytest.raises(LimnerError, match="format 99"):
        everything(tmp_path, "m")


def test_the_command_mines_a_folder_and_resumes(tmp_path, capsys):
    text = "class A {\n  /** Removes the file from the disk. */\n  void drop(java.io.File file) { file.delete(); }\n}"
    source = write_files(tmp_path / "shop", {"A.java": text, "copy/A.java": text})
    arguments = ["corpus", str(source), "--out", str(tmp_path / "out"), "--jobs", "1", "--only", "comments"]
    assert main(arguments) == 0
    assert "1 duplicate or empty, 0 unreadable, 0 failed" in capsys.readouterr().out
    assert len(list(read_records(tmp_path / "out", "comments", "train", ["shop"]))) == 1
    assert main(arguments) == 0
    assert "already there" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["empty"], "Found no Java code in empty"),
        (["missing"], "missing does not exist"),
        (["empty", "--only", "nonsense"], "no miner named 'nonsense'"),
        (["empty", "--projects", "other"], "no project named 'other'. Choose from: empty"),
    ],
)
def test_the_command_explains_bad_input(tmp_path, monkeypatch, capsys, arguments, message):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    assert main(["corpus", *arguments]) == 1
    assert message in capsys.readouterr().err
