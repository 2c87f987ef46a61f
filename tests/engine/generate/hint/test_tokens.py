import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.generate.hint.parse import string_literal
from limner.engine.generate.hint.tokens import is_word, number_in, tokenise

PIECES = [*"\"'\\“”.,-!#&$(){}/<=>\0 ", "a", "the", "0x", "1", "2k", "n't", "'s", "w", "yyyy", "é", "١", "İ"]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Sort the plays by dueDate.", "sort plays by dueDate"),
        ("it isn't the patron's", "it is not patron 's"),
        ("seats >= 1,200 && !blocked", "seats at least 1200 and not blocked"),
        ("rows 3-7, an hour, -2.5", "rows 3 to 7 , 1 hour , -2.5"),
        ("show.venue() as dd.MM.yyyy", 'show \'s venue as "dd.MM.yyyy"'),
        ("*.pdf w/o 'x'", '.pdf without "x"'),
    ],
)
def test_tokens(text, tokens):
    assert tokenise(text).span == tuple(tokens.split())


def test_a_variable_is_no_article():
    assert tokenise("a minus the b", {"a", "b"}).span == ("a", "minus", "b")


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_tokens_that_the_grammar_can_ask_about(text):
    for token in tokenise(text).span:
        assert token == token.strip() != ""
        assert is_word(token) or number_in(token) is None or token.lstrip("-")[0].isdigit()


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_quoted_text_is_one_token_that_means_it(text):
    literal = string_literal(text)
    assert tokenise(f"print {literal} twice").span == ("print", literal, "twice")
