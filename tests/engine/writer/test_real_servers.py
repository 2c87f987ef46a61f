"""Against the real llama-server and ollama, with a small real model. `.ci/writer` installs them and runs this file."""

import os
import threading

import pytest

from limner.engine.budget import Budget, CancelledError
from limner.engine.errors import LimnerError
from limner.engine.lm.protocol import Brief, Steering, Turn
from limner.engine.lm.server.address import KEY_VARIABLE
from limner.engine.lm.writer_slot import WriterSlot
from limner.engine.settings import WriterSettings
from limner.engine.writer.writer import Writer

LLAMA_SERVER, OLLAMA = os.environ.get("LLAMA_SERVER_BINARY"), os.environ.get("OLLAMA_BINARY")
pytestmark = pytest.mark.skipif(not (LLAMA_SERVER and OLLAMA), reason="run by .ci/writer")
MODEL, KEY = "HuggingFaceTB/SmolLM2-135M-Instruct", "opensesame"
ENDLESS = Brief((Turn("system", "Count."), Turn("user", "Count to 900."), Turn("assistant", "1, 2, 3,")), "", "", 300)


def quiet(*_):
    pass


@pytest.fixture(scope="module")
def urls():
    from benchmarks.writer.servers import gguf_of, llama_server, ollama
    from limner.engine.lm.download import WRITER, fetch_checkpoint

    weights = gguf_of(fetch_checkpoint(MODEL, quiet, WRITER), "small")
    with llama_server(LLAMA_SERVER, weights, 1, "--api-key", KEY) as first, ollama(OLLAMA, weights, "small") as second:
        yield {"llama.cpp": first, "ollama": second}


@pytest.fixture(params=["llama.cpp", "ollama", "inside"])
def writer(request, farm, urls, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    if request.param == "inside":
        from limner.engine.lm.download import WRITER, install_model

        install_model(MODEL, quiet, WRITER)
    settings = WriterSettings("small", urls[request.param]) if request.param in urls else WriterSettings(MODEL)
    yield (made := Writer(WriterSlot(settings, 1), farm.generator))
    made.close()


def test_it_reads_ahead_is_cancelled_and_then_writes_code_that_compiles(farm, writer):
    file = farm.file("int add(int a, int b)", "/// return the sum of a and b")
    writer.read_ahead(file, farm.hint(file), Budget(200))
    threading.Timer(0.2, (budget := Budget()).cancelled.set).start()
    with pytest.raises(CancelledError), writer.slot.borrow(budget, quiet) as model:
        model.write(ENDLESS._replace(before="1, 2, 3,"), Steering(), budget)
    outcome = writer.for_hint(file, farm.hint(file), Budget(200), quiet)
    assert outcome.suggestion and outcome.suggestion.code.startswith("return "), outcome


@pytest.mark.parametrize(
    ("server", "model", "path", "advice"),
    [
        ("llama.cpp", "small", "", f"wants a key. Set the environment variable {KEY_VARIABLE}"),
        ("ollama", "absent", "", "ollama pull absent"),
        ("ollama", "small", "/elsewhere", r"404 .*Check writer\.url"),
    ],
)
def test_a_wrong_setting_gets_advice(farm, urls, monkeypatch, server, model, path, advice):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    with pytest.raises(LimnerError, match=advice):
        Writer(WriterSlot(WriterSettings(model, urls[server] + path), 1), farm.generator).greet(Budget(60))
