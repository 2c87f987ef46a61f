"""Tests in the real editors. `.ci/editors` installs those and runs this folder; a plain `pytest` does not."""

import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session", autouse=True)
def _cache_without_a_language_model(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIMNER_CACHE", os.environ.get("LIMNER_TEST_CACHE") or str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return shutil.copytree(Path(__file__).with_name("project"), tmp_path_factory.mktemp("work") / "a shop é")
