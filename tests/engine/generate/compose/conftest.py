import pytest

from benchmarks.hints.tasks import write_project
from limner.engine.workspace import Workspace
from tests.engine.generate.compose.stage import THEATRE, Stage

ACTOR = """package demo;

@lombok.Data
@lombok.Builder
class Actor {
    private String name;
    private int fee;
    private boolean retired;
}
"""


@pytest.fixture(scope="package")
def stage(tmp_path_factory, jdk, compiler):
    root = tmp_path_factory.mktemp("theatre").resolve()
    path = write_project(root, THEATRE)
    path.with_name("Actor.java").write_text(ACTOR, encoding="utf-8")
    workspace = Workspace([root], jdk)
    workspace.load()
    return Stage(path, workspace, compiler)
