import pytest

from limner.engine.budget import Budget
from limner.engine.comment.declarations import Declaration, describe, members
from limner.engine.comment.retrieval.adaptation import adapt
from limner.engine.comment.retrieval.neighbours import Neighbour
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.sentences import join, summary_of
from limner.engine.comment.summary.grammar import has_slip
from limner.engine.comment.summary.thresholds import Doubt
from limner.engine.comment.summary.writer import Summary
from limner.engine.java.syntax import JavaFile, doc_comment, text_of


def summary_beside(documented, bare, network=None):
    file = JavaFile(f"class Pool {{ {documented} {bare} }}")
    _, (first, owner), (second, _) = members(file)
    other, own = describe(file, first, owner, summary_of(doc_comment(first))), describe(file, second, owner)
    return Summary(own, [Neighbour(other, adapt(other, own), 7.0, True)], text_of(second), network)


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("/** Adds one. Then more. */", "Adds one"),
        ("/**\r\n * Reads a\r\n * <b>line</b>\r\n * @return it\r\n */", "Reads a line"),
        ("/** <p>Uses {@link java.util.Map#get(Object)} &amp; {@code a < b}. */", "Uses `Map.get(Object)` & `a < b`"),
        ("/** Sets the {@link #size() size} of version 1.5 (e.g. this). */", "Sets the size of version 1.5"),
        ("/** {@return the {@code int} value} */", "Returns the `int` value"),
        ("/// Opens a [Path] as `UTF_8`\n/// text. More.", "Opens a `Path` as `UTF_8` text"),
        ("/** {@inheritDoc} Also flushes. */", ""),
        ("/** @param x it */", ""),
    ],
)
def test_the_first_sentence(comment, expected):
    assert summary_of(comment) == expected


@pytest.mark.parametrize(
    ("documented", "bare", "expected"),
    [
        ("/** Gets the maximum age. */ int getMaxAge();", "int getMinAge();", "Gets the minimum age"),
        ("/** Adds a listener. */ void addListener();", "void removeListener();", "removes a listener"),
        ("/** Writes {@code text} out. */ void put(String text);", "void put(char[] chars);", "Writes `chars` out"),
        ("/** Sets the maxAge field. */ void setMaxAge();", "void setMaxSize();", "Sets the maxSize field"),
        ("/** Wraps an InputStream. */ void f(InputStream s);", "void f(ByteBuffer s);", "Wraps an ByteBuffer"),
    ],
)
def test_a_neighbour_s_names_are_replaced(documented, bare, expected):
    assert join(summary_beside(documented, bare).neighbours[0].tokens) == expected


UNSUPPORTED = [
    ("/** Returns the smallest element. */ int min(int[] a) {}", "int max(int[] a) {}", "smallest"),
    ("/** Returns the first entry of the log. */ E head() {}", "E entry() { return all.getLast(); }", "first"),
    ("/** Appends an item to the queue. */ void add(E item) {}", "void remove(E item) {}", "Appends"),
    ("/** Waits for 30 seconds. */ void pause() { sleep(30); }", "void pause(int s) { sleep(5); }", "30"),
    ("/** Tries three times. */ void retry() { go(3); }", "void retry(int n) { go(n); }", "three"),
    ("/** Parses the text with JsonReader. */ T parse(String s) {}", "T parse(char[] s) { xml(s); }", "JsonReader"),
    ('/** Gets the "Host" header. */ String header() { f("Host"); }', 'String header(int i) { f("Date"); }', "Host"),
    ("/** Gets the wait in seconds. */ long getWait() {}", "long getWaitMillis() {}", " seconds"),
    ("/** Returns the name of it. */ String name() {}", "void name(String name) { this.name = name; }", "Returns"),
    ("/** Private constructor. */ private Pool(int size) {}", "public Pool() {}", "rivate"),
    ("/** Gets whether it is open. */ boolean isOpen() {}", "Pool setOpen() { return this; }", "Gets"),
    ("/** Configures retries. */ void retries(int n) {}", "int retries() { return retries; }", "Configures"),
    ("/** Sets the agent. */ void agent(String s) {}", "@Test void agent() { check(); }", "Sets"),
    ("/** Saves the report to disk. */ void save() { disk.put(r); }", "void save(int i) { cloud.put(r); }", "disk"),
]


@pytest.mark.parametrize(("documented", "bare", "false"), UNSUPPORTED)
def test_what_the_code_does_not_support_is_never_said(commenter, documented, bare, false):
    summary = summary_beside(documented, bare, commenter.network)
    assert false not in join(summary.support.trimmed(summary.neighbours[0].tokens))
    sentences = [summary.best(Budget()), *map(summary.spell, summary.search((), Budget()))]
    assert not [sentence for sentence in sentences if false in sentence or "<" in sentence]


def test_what_the_code_supports_is_kept():
    summary = summary_beside("/** Waits 30 seconds for the first JobId. */ void a() {}", "void b(JobId j) { f(30); }")
    assert join(summary.support.trimmed(summary.neighbours[0].tokens)) == "Waits 30 seconds for the first JobId"


def test_an_unsupported_clause_is_cut_off():
    summary = summary_beside("/** Gets the wait time, which is 30 by default. */ int a() {}", "int b() {}")
    assert join(summary.support.trimmed(summary.neighbours[0].tokens)) == "Gets the wait time"


def test_the_network_follows_the_house_style_and_copies_a_new_word(commenter):
    documented = "/** Get the quota of this tenant. */ public int getQuota() { return quota; }"
    summary = summary_beside(documented, "public int getHarvest() { return harvest; }", commenter.network)
    assert summary.best(Budget()).startswith("Get the harvest")


@pytest.mark.parametrize(
    ("sentence", "likelihood", "accepted"),
    [
        ("writes the given entry", -9, True),
        ("writes the given entry", -20, False),
        ("writes the entry atomically", -1, True),
        ("writes the entry atomically", -6, False),
        ("creates a new instance", -1, True),
        ("creates a new instance", -6, False),
    ],
)
def test_the_further_a_sentence_goes_beyond_the_code_the_likelier_it_must_be(sentence, likelihood, accepted):
    own, keys = Profile(Declaration("method", "writeEntry", "FileSet")), tuple(sentence.split())
    assert Doubt(own, own.code).accepts(keys, [likelihood] * (len(keys) + 1)) == accepted


@pytest.mark.parametrize(
    ("slip", "sound"),
    [
        ("sizes the entry of this file", "sizes the entry of this file set"),
        ("description of the method", "description of an entry"),
        ("returns the number of size", "returns the number of open entries"),
        ("returns the divide of two", "returns the copy of the divide operator"),
        ("adds a matches to the list", "adds a match to the list"),
        ("size the entry", "size of the entry"),
        ("is formatted format", "is formatted"),
    ],
)
def test_slips_of_grammar(slip, sound):
    own = Profile(Declaration("method", "size", "FileSet"))
    assert has_slip(tuple(slip.split()), own, [])
    assert not has_slip(tuple(sound.split()), own, [])


def test_an_author_s_own_phrase_is_no_slip():
    own = Profile(Declaration("method", "size", "FileSet"))
    assert not has_slip(("returns", "this", "file"), own, ["closes this file"])


def test_a_negation_in_the_name_is_kept():
    own = Profile(Declaration("method", "requireNotEmpty"))
    doubt = Doubt(own, own.code)
    assert doubt.accepts(("requires", "it", "not", "empty"), [-6] * 5)
    assert not doubt.accepts(("requires", "it", "empty"), [-6] * 4)


def test_nothing_is_said_twice():
    summary = summary_beside("/** Does it. */ void a() {}", "int size() {}")
    assert summary.may_follow(["returns", "the", "size", "of"], "the")
    assert not summary.may_follow(["returns", "the", "size", "of", "the"], "size")
    assert not summary.may_follow(["returns", "the"], "the")


@pytest.mark.parametrize(
    ("bare", "expected"),
    [
        ("int getMaxAge();", "Returns the maximum age"),
        ("boolean isClosed();", "Returns whether this pool is closed"),
        ("void add(Item item);", "Adds the given item"),
        ("void doRemove(Item item);", "Removes the given item"),
        ("boolean saveEncoding() { return encoding; }", "Returns the `saveEncoding` flag"),
        ("@Test void handlesEmptyInput() {}", "Runs the `handlesEmptyInput` test"),
        ("Pool() {}", "Creates a new `Pool`"),
        ("void 保存();", "Performs the `保存` operation"),
    ],
)
def test_without_a_network_or_time_only_the_name_speaks(commenter, bare, expected):
    assert summary_beside("/** Does it. */ void a() {}", bare).best(Budget()) == expected
    assert summary_beside("/** Does it. */ void a() {}", bare, commenter.network).best(Budget(0)) == expected


def test_spelling_restores_capitals_code_marks_and_articles():
    summary = summary_beside("/** Wraps an {@code Item} as HTML, for Java. */ void a() {}", "void b() {}")
    keys = ["wraps", "an", "ByteBuffer", "or", "a", "item", "(", "not", "null", ")", "as", "a", "xml", ",", "java"]
    assert summary.spell(keys) == "Wraps a `ByteBuffer` or an `Item` (not `null`) as an XML, Java"
