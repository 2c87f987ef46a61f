import pytest

from limner.engine.budget import Budget
from limner.engine.generate.request import Resources
from limner.engine.implement.implementer import Implementer
from limner.engine.implement.sources import Tools
from limner.engine.snippet.checker import SnippetChecker
from limner.engine.workspace import Workspace
from tests.support import at_cursor, write_files

_FILES = {
    "Shape.java": "class Shape {}",
    **{
        f"{name}.java": f"class {name} extends Shape {{ void accept(Visitor v) {{ v.visit{name}(this); }} }}"
        for name in ("Circle", "Oval", "Star")
    },
    "Visitor.java": """interface Visitor {
        void visitCircle(Circle s); void visitOval(Oval s); void visitStar(Star s); void visitSquare(Shape s); }""",
    "Vault.java": """class Vault {
        /** Gives the mail passphrase. */ String getMailPassphrase() { return "plum-tree-71"; }
        /** Gives the broker. */ String getBroker() { return "amqp://ops:hunter22@queue.invalid/"; } }""",
}


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_files(folder, _FILES)
    return folder


@pytest.fixture(scope="package")
def tools(folder, jdk, compiler):
    workspace = Workspace([folder], jdk)
    workspace.load()
    return Tools(SnippetChecker(workspace, compiler), Resources(workspace))


@pytest.fixture(scope="package")
def implement(folder, tools):
    """The bodies for the stub at `$0`. `only` names the sources to keep, which spares the slow ones."""

    def run(text, only=None, more=()):
        implementer = Implementer(tools)
        implementer.sources = sorted([*(one for one in implementer.sources if only is None or one.name in only), *more])
        return implementer.suggest(*at_cursor(text, folder / "Square.java"), Budget(120))

    return run
