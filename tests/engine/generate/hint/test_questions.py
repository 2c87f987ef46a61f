import pytest

from limner.engine.generate.hint.parse import parse_hint


@pytest.mark.parametrize(
    "question",
    [
        "How do I sort the names?",
        "how to sort the names in Java 8?",
        "Java: what's the best way to sort the names",
        "Is there a simple way to sort the names (Java)?",
    ],
)
def test_a_question_is_read_as_its_order(question):
    assert parse_hint(question).text == "sort the names"


@pytest.mark.parametrize("hint", ["how many orders are open?", "is the list empty?", "can the guest check in?"])
def test_a_question_about_values_stays(hint):
    assert parse_hint(hint).text == hint
