from hypothesis import given
from hypothesis import strategies as st

from limner.engine.decoding.lpn.compression import Compression, learn_units
from limner.engine.decoding.lpn.lexicon import Example, Lexicon, Word


def test_the_string_that_saves_most_is_replaced_first():
    # (len - 1) * count: "interface" 8 * 10, "a+b" 2 * 30, "zz" 1 * 50
    assert learn_units(["zz"] * 50 + ["a+b"] * 30 + ["interface"] * 10, 5) == ["interface", "a+b", "zz"]


def test_a_replacement_changes_what_later_strings_are_worth():
    # Once "return" is one symbol, "return x" saves 2 * 10, less than the 3 * 8 of "null".
    texts = ["return"] * 30 + ["return x"] * 10 + ["null"] * 8
    assert learn_units(texts, 3) == ["return", "null", "return x"]


def test_a_unit_does_not_match_inside_a_word():
    compression = Compression(["size", "Size"])
    assert [len(compression.encode(text)) for text in ("size", "resize", "reSize")] == [1, 6, 3]


def test_words_that_are_often_copied_stay_within_reach_of_a_pointer():
    examples = [Example([Word("count", 0)], "return this.count;")] * 20
    lexicon = Lexicon.learn(examples, 10, 10)
    assert set(lexicon.compression.units) == {"return this.", "count"}
    assert lexicon.target(*examples[0]).copies.tolist() == [[1, 2, 0]]


@given(st.text(st.sampled_from("abAB (;é😀\n1")) | st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_any_text_survives(text):
    compression = Compression(["ab", "aB (", "é", ";\n", "  "])
    assert compression.decode(compression.encode(text)) == text
