"""Hints where a recipe of the cookbook stands for a clause that the grammar cannot read."""

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.compose.chaining import clauses_in
from limner.engine.generate.hint.parse import parse_hint
from limner.engine.generate.request import Request, Resources
from limner.engine.generate.sources import chained
from tests.engine.generate.compose.stage import Row, spelling

TITLE = "String f(String title)"


@pytest.fixture(scope="module")
def chain(stage):
    resources = Resources(stage.workspace)

    def first(row):
        place, hint = stage.place(row.source())
        found = next(chained.propose(Request(place, parse_hint(hint), resources), Budget()), None)
        return found and stage.checker.check(place, found.code, hint, Budget(60))

    return first


@pytest.mark.parametrize(
    ("hint", "clauses"),
    [
        ("trim it", ["trim it"]),
        ("trim it, and then hash it; print it", ["trim it", "hash it", "print it"]),
        ('split on " and ", then join with ", "', ['split on " and "', 'join with ", "']),
        ("a, b, c, d, e", ["a, b", "c", "d", "e"]),
    ],
)
def test_clauses(hint, clauses):
    assert [hint[start:end] for start, end in clauses_in(hint)] == clauses


@pytest.mark.parametrize(
    "row",
    [
        Row(
            TITLE,
            "trim the title, then encode it as base64",
            "return Base64.getEncoder().encodeToString(title.trim().getBytes(StandardCharsets.UTF_8));",
        ),
        Row(
            TITLE,
            'url encode the title and prefix it with "q="',
            'return "q=" + URLEncoder.encode(title, StandardCharsets.UTF_8);',
        ),
        Row(
            "String f(Play play)",
            "take the title of the play and url encode it",
            "return URLEncoder.encode(play.title(), StandardCharsets.UTF_8);",
        ),
    ],
    ids=lambda row: row.hint,
)
def test_a_recipe_is_a_step_among_the_grammars(chain, row):
    assert spelling(chain(row).code) == spelling(row.code)


@pytest.mark.parametrize(
    "hint",
    [
        "url encode the title",
        "trim the title, then reverse it",
        "url encode the title, then frobnicate it",
        "encode the title as base64, ignoring case",
    ],
    ids=["one clause", "no recipe is needed", "a clause that nothing reads", "a qualifier is no step"],
)
def test_no_chain(chain, hint):
    assert chain(Row(TITLE, hint)) is None
