from limner.engine.budget import Budget
from limner.engine.facade import Engine
from limner.engine.implement.sources.continuations import BodyWriter
from limner.engine.settings import Settings
from tests.engine.complete.typist import quiet, typing
from tests.support import at_cursor


def test_bodies_come_from_the_engines_model_without_a_completer(tmp_path, tiny_model):
    engine = Engine([tmp_path], Settings(model=str(tiny_model), threads=1))
    writer, place = BodyWriter(engine.language_model, engine.workspace), at_cursor(typing("$0"))
    assert writer.bodies(*place, Budget()) == []
    engine.language_model.load(quiet)
    writer.bodies(*place, Budget())
    assert engine.language_model.model.runs
    assert engine.completer.status()["modelRuns"] == engine.language_model.model.runs
    engine.close()
