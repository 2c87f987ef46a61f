"""Fixtures for every test. No test sees or changes the user's cache."""

import os
import shutil
import tempfile

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    # With a thread for each core in each worker, torch spends its time spinning.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # xdist's workers inherit the variable, so a run indexes the JDK once. LIMNER_TEST_CACHE keeps it between runs.
    if hasattr(config, "workerinput"):
        return
    kept = os.environ.get("LIMNER_TEST_CACHE")
    os.environ["LIMNER_CACHE"] = folder = kept or tempfile.mkdtemp(prefix="limner-test-cache-")
    if not kept:
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture(scope="session")
def jdk():
    from limner.engine.java.classes.jdk import find_jdk

    return find_jdk(None)


@pytest.fixture(scope="session")
def compiler(jdk):
    from limner.engine.java.javac.compiler import Compiler

    running = Compiler(jdk)
    yield running
    running.close()
