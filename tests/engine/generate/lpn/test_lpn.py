"""The shipped model."""

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.lpn.model import CodeModel, Fields


@pytest.fixture(scope="module")
def model():
    return CodeModel.open()


@pytest.mark.parametrize(
    ("fields", "body"),
    [
        (Fields("getQuorumSize", "int", fields=["int term", "int quorumSize"]), "return quorumSize;"),
        (Fields("setVortex", "void", ["Vortex vortex"], fields=["Vortex vortex"]), "this.vortex = vortex;"),
        (Fields("addZebra", "void", ["Zebra z"], fields=["String name", "List<Zebra> zebras"]), "zebras.add(z);"),
    ],
)
def test_it_writes_with_names_that_it_never_saw(model, fields, body):
    assert body in dict(model.write(fields, 3, Budget()))


def test_it_knows_which_variable_goes_where(model):
    fields = Fields(parameters=["Path source", "Path target"], doc="copy a file")
    right, swapped = model.score(fields, ["Files.copy(source, target);", "Files.copy(target, source);"])
    assert right > swapped


def test_layout_does_not_change_a_score(model):
    plain, laid_out = model.score(Fields("run"), ["if(a){b();}", "if (a) {\n\t// why\n\tb();\n}"])
    assert plain == laid_out


def test_it_fills_one_argument(model):
    fields = Fields("put", "void", ["String key", "Object value"], fields=["Map<String,Object> entries"])
    assert model.write(fields, 3, Budget(), prefix="entries.put(key, ", stop=",)")[0][0] == "value"


def test_it_goes_on_from_a_prefix(model):
    fields = Fields("size", "int", fields=["List<String> items"])
    assert "items.size();" in dict(model.write(fields, 3, Budget(), prefix="return "))


@pytest.mark.parametrize("fields", [Fields(returns=""), Fields("é\0😀", "?", ["", "x"], "\ud800 " * 999, [" "] * 99)])
def test_odd_input_has_a_score(model, fields):
    assert all(-1e6 < score < 0 for score in model.score(fields, ["", "\ud800\0 😀", "a" * 3000]))
