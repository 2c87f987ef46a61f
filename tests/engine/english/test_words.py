import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.english.words import split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parseHTTPDate2", "parse http date 2"),
        ("MAX_SIZE", "max size"),
        ("größteÜbung", "größte übung"),
        ("списокГородов", "список городов"),
        ("get顧客Name", "get 顧客 name"),
        ("cafe\u0301Noir", "cafe\u0301 noir"),
    ],
)
def test_words_of_any_script(text, words):
    assert split_words(text) == words.split()


@given(st.text(st.characters(categories=["L", "Nd", "Zs"])))
def test_no_letter_is_lost(text):
    assert "".join(split_words(text)).casefold() == "".join(text.split()).lower().casefold()
