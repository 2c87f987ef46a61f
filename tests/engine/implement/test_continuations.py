from limner.engine.budget import Budget
from limner.engine.facade import Engine
from limner.engine.implement.sources import continuations
from limner.engine.implement.stub import Stub
from limner.engine.settings import Settings
from tests.engine.complete.typist import quiet
from tests.support import at_cursor


def test_bodies_come_from_the_engines_model_without_a_completer(tmp_path, tiny_model):
    engine = Engine([tmp_path], Settings(model=str(tiny_model), threads=1))
    tools = engine.implementer.tools
    stub = Stub.at(*at_cursor("class Square {\n    int side;\n    int area() {$0}\n}\n"), tools.checker)
    assert continuations.propose(stub, tools, Budget()) == []
    engine.language_model.load(quiet)
    continuations.propose(stub, tools, Budget())
    assert engine.language_model.model.runs
    assert engine.completer.status()["modelRuns"] == engine.language_model.model.runs
    engine.close()
