import pytest

from tests.engine.workspace.fixtures import Repositories


@pytest.fixture(autouse=True)
def repositories(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in (
        "GRADLE_USER_HOME",
        "MAVEN_OPTS",
        "MAVEN_ARGS",
        "MAVEN_HOME",
        "M2_HOME",
        "ANDROID_HOME",
        "ANDROID_SDK_ROOT",
    ):
        monkeypatch.delenv(name, raising=False)
    return Repositories(home)
