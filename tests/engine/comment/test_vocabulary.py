"""Prose is made only of words, and a clause that tells nothing is left out."""

import pytest

from limner.engine.comment.declarations import Declaration, Parameter
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.summary.grammar import has_slip
from limner.engine.english.vocabulary import is_english_word
from limner.engine.training.vocabulary import entries


def test_a_word_needs_the_running_text_of_several_projects():
    source = "/** Sorts the shelves, by {@code the glorp of} a <code>the blick of</code> rule. */ // the frobs here\n"
    projects = [[source], [source], [source], ["/** Has a zorblat in it. */"] * 9]
    assert entries(projects, ["loan", "##ing", "cat"]) == ["loan", "shelves"]


def test_derived_words_count_and_clipped_ones_do_not():
    assert all(map(is_english_word, ["shelf", "subtasks", "barcode", "invoice"]))
    assert not any(map(is_english_word, ["ser", "mongo", "sradio", "refid", "destdir"]))


@pytest.mark.parametrize(
    ("marked", "wanted", "unwanted"),
    [
        ("abstract void $0lend(int a, LoanSerializer loanSer);", "@param loanSer the loan serializer", "loan ser."),
        ("abstract int $0getShelfRefid();", "the `shelfRefid` property", "shelf refid"),
        ("abstract void $0lend(int a, AsyncClerk async);", "@param async the async clerk", "async async"),
        ("@Test void $0testValFee() { assertEquals(1, fee()); }", "Checks that `fee()` equals `1`", "value"),
        ("abstract char[] $0getTitleAsCharArray();", "title as a char", "as char"),
        ("abstract int $0getDistanceToShelf();", "`distanceToShelf`", "to shelf"),
        ("abstract IsbnGlyph $0toIsbnGlyph();", "to an `IsbnGlyph`", "isbn glyph"),
        ("Library(Class<?> t) {} $0Library() { this(Loan.class); }", "`this(Loan.class)`", "as `t`"),
        ("abstract <T> void $0lend(Class<? extends T> kind, Clerk<T> clerk);", "type argument of `clerk`", "of `kind`"),
        ("abstract <E extends Exception> void $0lend() throws E;", "a subtype of `Exception`", "elements"),
    ],
)
def test_a_name_that_is_no_english_stays_code(describe, marked, wanted, unwanted):
    said = describe(marked)
    assert wanted in said
    assert unwanted not in said


@pytest.mark.parametrize(
    ("returns", "sentence", "is_slip"),
    [
        ("String", "returns the title for the given prefix", True),
        ("String", "returns the title for the given prefix and key", False),
        ("TitleInfo[]", "returns the TitleInfo", True),
        ("TitleInfo", "returns the TitleInfo", False),
        ("Title", "returns the BookShelf", True),
    ],
)
def test_a_sentence_names_all_arguments_and_the_right_type(returns, sentence, is_slip):
    parameters = (Parameter("String", "prefix"), Parameter("String", "key"))
    own = Declaration("method", "getTitle", "BookShelf", returns=returns, parameters=parameters)
    assert has_slip(tuple(sentence.split()), Profile(own), []) == is_slip
