import pytest

from tests.support.lsp import Client


@pytest.fixture(scope="session")
def shared_client(tmp_path_factory):
    with Client(tmp_path_factory.mktemp("my projé 100%")) as running:
        # A loaded machine must not turn a suggestion into silence.
        running.initialize({"model": "", "inlineDeadlineMs": 10_000}).ready()
        with running.open("class Task {\n    void run(String name) {\n        /// call:trim$0\n    }\n}\n") as buffer:
            running.until(lambda: buffer.actions("generate"))
        yield running


@pytest.fixture
def client(shared_client):
    """One server, without the language model, for the tests that leave it as they found it."""
    shared_client.received.clear()
    yield shared_client
    assert not [warning for warning in shared_client.warnings() if "request failed" in warning]
