import pytest

from limner.engine.budget import Budget
from limner.engine.comment.commenter import Commenter
from limner.engine.workspace import Workspace
from tests.support import write_files


@pytest.fixture(scope="session")
def open_project(jdk, tmp_path_factory):
    def opened(files, models=None):
        workspace = Workspace([write_files(tmp_path_factory.mktemp("project"), files)], jdk)
        workspace.load()
        commenter = Commenter(workspace, models)
        commenter.load(Budget(), lambda message, share: None)
        return workspace, commenter

    return opened


@pytest.fixture(scope="session")
def empty_project(open_project):
    return open_project({})


@pytest.fixture(scope="session")
def commenter(empty_project):
    assert empty_project[1].status()["problem"] is None
    return empty_project[1]
