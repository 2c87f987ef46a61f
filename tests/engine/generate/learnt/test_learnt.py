"""Abstracting hints and code, and the shipped models that read them."""

import math

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.generator import Generator
from limner.engine.generate.hint.comment import hint_at
from limner.engine.generate.learnt.rewording import carries_over, rewording
from limner.engine.generate.learnt.shapes import outline, parsed, structure
from limner.engine.generate.learnt.slots import Abstract, Piece
from limner.engine.generate.learnt.surprise import abstracter_of, surprises
from limner.engine.generate.sources import reworded
from limner.engine.java.syntax import JavaFile
from limner.engine.sketch.grammar import to_json
from limner.engine.workspace import Workspace

MODEL = "enum Berth { MOORED, ADRIFT }\nrecord Boat(String flag, double hullLength, int masts, Berth berth) {}"
LONG = "return boats.stream().filter(boat -> boat.hullLength() > 12).count();"


@pytest.fixture(scope="module")
def ask(tmp_path_factory, jdk, compiler):
    (root := tmp_path_factory.mktemp("harbour")).joinpath("Boat.java").write_text(MODEL)
    workspace = Workspace([root], jdk)
    workspace.load()
    generator = Generator(workspace, compiler)

    def request(hint, returns="long", without=()):
        text = f"class Port {{ {returns} run(java.util.List<Boat> boats) {{\n/// {hint}\n}} }}"
        file, generator.without = JavaFile(text, root / "Port.java"), without
        return generator.request_for(file, hint_at(file, text.index("///"), invoked=True))

    return request


def abstracted(request, known=None):
    abstracter = abstracter_of(request)
    return abstracter.abstract(abstracter.tokens(request.hint.text), known), abstracter.identifiers


def test_names_literals_and_unknown_words_become_typed_slots(ask):
    hint, _ = abstracted(ask('moored boats with hull length over 12, flag "x", schön'), {"with", "comma"})
    assert hint.goal == "number"
    assert [piece[:2] for piece in hint.pieces] == [
        *[("xxa", "constant"), ("xxb", "collection variable"), ("with", "word"), ("xxc", "number property")],
        *[("xxd", "unknown"), ("xxe", "numeral"), ("comma", "word"), ("xxf", "text property"), ("xxg", "quoted")],
        *[("comma", "word"), ("xxh", "unknown")],
    ]


def test_code_becomes_operations_and_the_hints_slots(ask):
    hint, own = abstracted(ask("count boats with hull length over 12"))
    assert outline(parsed(LONG), hint, own) == ["xxa", "filter", "xxb", "gt", "xxc", "count"]
    assert outline(parsed("boats.get(0).masts()"), hint, own) == ["xxa", "get", "zero", "unsaid"]
    assert to_json(structure(parsed(LONG), own)) == ["code.filter()", {"lambda": ["code.gt()"]}, "code.count()"]


def test_both_models_prefer_the_code_that_was_asked_for(ask):
    wrong = ["return boats.stream().count();", "return Long.reverse(1);"]
    right, *others = surprises(ask("how many boats have a hull length above 12"), [LONG, *wrong])
    assert all(0 <= right[model] < other[model] < math.inf for other in others for model in (0, 1))


def test_the_lpn_minds_the_direction_of_a_comparison(ask):
    """The GED is not reliable at this."""
    hint = ask("how many boats have a hull length above 12")
    (_, right), (_, wrong) = surprises(hint, [LONG, LONG.replace("> 12", "< 12")])
    assert right < wrong


def test_each_model_can_be_left_out(ask):
    ((ged, lpn),) = surprises(ask("count boats", without=["hint_ged"]), [LONG])
    assert ged == 0 < lpn
    ((ged, lpn),) = surprises(ask("count boats", without=["hint_lpn"]), [LONG])
    assert lpn == 0 < ged
    assert rewording(ask("tot up the masts across boats", without=["hint_lpn"]), Budget()) is None


@pytest.mark.parametrize(
    ("words", "is_kept"),
    [
        ("xxa not xxb sorted", True),
        ("xxa xxb sorted", False),
        ("xxa not sorted", False),
        ("xxa not xxb xxc sorted", False),
        ("xxa not xxb", False),
    ],
)
def test_a_rewording_keeps_slots_negations_and_words_that_are_never_dropped(words, is_kept):
    hint = Abstract(tuple(Piece(text, "word", (text,)) for text in ("please", "xxa", "not", "xxb", "sorted")), "void")
    assert carries_over(hint, words.split(), {"please", "not"}) is is_kept


def test_a_hint_that_the_composer_cannot_read_is_reworded(ask):
    (found,) = reworded.propose(ask("the headcount of boats whose hull length is north of 12"), Budget())
    assert "hullLength() > 12" in found.code
    assert found.chance >= 0.5


@pytest.mark.parametrize("hint", ["number of boats", "the headcount of seaworthy boats", "boats " * 40, "?"])
def test_nothing_is_added_to_a_reading_and_no_unknown_word_is_lost(ask, hint):
    assert list(reworded.propose(ask(hint), Budget())) == []
