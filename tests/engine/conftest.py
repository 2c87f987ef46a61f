import pytest

from limner.engine.budget import Budget
from limner.engine.complete.completer import Completer
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import jdk_classes
from limner.engine.lm.slot import ModelSlot
from limner.engine.workspace import Workspace
from tests.engine.complete.typist import Session, quiet
from tests.engine.lm.tiny_llama import write_checkpoint
from tests.support import write_files


@pytest.fixture(scope="session")
def jdk_index(jdk):
    return TypeIndex([jdk_classes(jdk)])


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return write_checkpoint(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def project(tmp_path, jdk):
    """Opens a completer on the given files."""
    opened = []

    def start(files=(), model="", load=True):
        (root := tmp_path / "project").mkdir(exist_ok=True)
        write_files(root, dict(files))
        workspace = Workspace([root], jdk)
        opened.append(completer := Completer(workspace, ModelSlot(str(model), threads=1)))
        if load:
            workspace.load(Budget(), quiet)
            completer.load(Budget(), quiet)
        return Session(root, workspace, completer)

    yield start
    for completer in opened:
        completer.close()
