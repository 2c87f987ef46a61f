"""Code that the project has already written under the same words, at a new place."""

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.generator import Generator
from limner.engine.generate.sources import precedent
from limner.engine.java.syntax import JavaFile
from limner.engine.workspace import Workspace
from tests.support import write_files

FILES = {
    "pool/Slot.java": """package pool;
public class Slot {
    public boolean flip(int from, int to) { return true; }
    public void stamp(long time) {}
    public void retry(int most) {}
    public java.io.File spool() { return null; }
}""",
    "pool/Lender.java": """package pool;
class Lender {
    void lend(Slot slot) {
        // hand the slot to the borrower
        slot.flip(0, 1);
        slot.stamp(System.nanoTime());

        // allow 3 further attempts
        slot.retry(3);

        // delete the spool of the stale slot
        slot.spool().delete();
    }
}""",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory, jdk, compiler):
    workspace = Workspace([root := write_files(tmp_path_factory.mktemp("pool"), FILES)], jdk)
    workspace.load()
    generator = Generator(workspace, compiler)
    generator.sources = [source for source in generator.sources if source.name == "precedent"]
    generator.resources.shared(precedent.index_of).load(Budget(), lambda *_: None)

    def offered(hint, parameters="Slot slot"):
        text = f"package pool;\nclass Other {{\n    void lend({parameters}) {{\n        /// {hint}\n    }}\n}}\n"
        found = generator.suggest(JavaFile(text, root / "pool/Other.java"), text.index("///"), Budget(60))
        return [" ".join(one.code.split()) for one in found.suggestions]

    return root, workspace, offered


def test_a_comment_gives_its_paragraph_over_the_names_of_the_new_place(project):
    found = project[2]("hand the slot to the borrower", "Slot next")
    assert found[0] == "next.flip(0, 1); next.stamp(System.nanoTime());"


def test_a_number_in_the_hint_replaces_the_precedents(project):
    assert project[2]("allow 5 further attempts") == ["slot.retry(5);"]


@pytest.mark.parametrize(
    ("hint", "parameters"),
    [
        ("do not hand the slot to the borrower", "Slot slot"),
        ("hand the slot to the borrower and log it", "Slot slot"),
        ("hand the slot to the borrower", "String name"),
        ("delete the spool of the slot", "Slot slot"),
    ],
)
def test_silence_where_the_words_or_the_place_differ(project, hint, parameters):
    assert project[2](hint, parameters) == []


def test_an_unsaved_edit_is_a_precedent(project):
    root, workspace, offered = project
    assert offered("park the slot overnight") == []
    body = "void lend(Slot slot) {\n  // park the slot overnight\n  slot.stamp(0);\n}"
    text = f"package pool; class Night {{ {body} }}"
    workspace.update(root / "pool/Night.java", text)
    assert offered("park the slot overnight") == ["slot.stamp(0);"]
