import textwrap

import pytest

from limner.engine.budget import Budget
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.snippet.checker import SnippetChecker
from limner.engine.workspace import Workspace
from tests.support import write_files

HINT = "/// here"
FARM = {
    "farm/Goat.java": "package farm; public record Goat(String name) { public enum Mood { CALM } }",
    "farm/Date.java": "package farm; public class Date {}",
}


class Desk:
    """Sources have `HINT` where the snippet goes."""

    def __init__(self, root, checker):
        self.root, self.checker = root, checker

    def place(self, source):
        start = source.index(HINT)
        return self.checker.place(JavaFile(source, self.root / "A.java"), start, start + len(HINT))

    def in_method(self, signature, body=HINT, members=""):
        head = "import java.nio.file.Path;\nimport java.util.List;\n\nclass A {\n"
        return f"{head}    {members}\n    {signature} {{\n{textwrap.indent(body, ' ' * 8)}\n    }}\n}}\n"

    def check(self, source, code, asked=""):
        return self.checker.check(self.place(source), code, asked, Budget(60))

    def after(self, source, code):
        return apply_edits(source, self.check(source, code).edits)


@pytest.fixture(scope="package")
def desk(tmp_path_factory, jdk, compiler):
    root = write_files(tmp_path_factory.mktemp("farm"), FARM)
    workspace = Workspace([root], jdk)
    workspace.load()
    return Desk(root, SnippetChecker(workspace, compiler))
