"""The composer's first reading of each hint in `tables/`, and javac's word on all of them."""

import pytest

from tests.engine.generate.compose.stage import HERE, THEATRE, spelling, table
from tests.support import javac_errors

ANSWERED = sorted(path.stem for path in (HERE / "tables").glob("*.txt") if path.stem != "silence")
ROWS = {f"{name}: {row.hint}": row for name in ANSWERED for row in table(name)}


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_the_first_reading_is_what_the_hint_means(stage, row):
    assert row.code and spelling(stage.first(row)) == spelling(row.code)


def test_every_first_reading_compiles(stage):
    tasks = {
        f"Task{number}.java": row.source(stage.first(row), f"Task{number}") for number, row in enumerate(ROWS.values())
    }
    assert javac_errors({"Theatre.java": THEATRE, **tasks}) == ""


@pytest.mark.parametrize("row", table("silence"), ids=lambda row: row.hint)
def test_a_hint_that_is_not_accounted_for_gets_nothing(stage, row):
    assert stage.accepted(row.source()) is None
