"""English is made from a name only where its grammar and its meaning are certain."""

import pytest

from limner.engine.comment.declarations import Declaration, Parameter
from limner.engine.comment.render import as_javadoc
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.summary.grammar import has_slip


@pytest.mark.parametrize(
    ("marked", "wanted", "unwanted"),
    [
        ("static Request $0put(String uri) { return put(URI.create(uri)); }", "Returns a `Request` for", "Performs"),
        ("boolean $0cancel(long id) { return index.remove(id) != null; }", "`index.remove(id)`", "Performs"),
        ('String $0getShelf(Branch branch) { log(); return lookUp("a"); }', "the shelf", "given"),
        ("Loan $0createLoan(Branch branch) { Loan l = fresh(); l.open(); return l; }", "and returns it.", "given"),
        (
            "Loan $0stub() { Loan l = mock(Loan.class); when(l.fee()).thenReturn(1); return l; }",
            "a mock `Loan`",
            "from",
        ),
        ("static Stream<Loan> $0testLoans() { return Shared.testLoans(); }", "Shared.testLoans", "Tests the"),
        ("abstract String $0endsWithAny(String[] tails);", "Returns a `String`", "the ends"),
        ("static Request $0delete(URI uri) { return new Delete(uri); }", "a new `Delete`", "elete the"),
        ("static Request $0delete(String uri) { return delete(parse(uri)); }", "Returns a `Request`", "elete the"),
        ("abstract boolean $0acceptTitle(String title);", "`acceptTitle`", "Accepts"),
        ("abstract void $0applyDeleteEmptyDirectory();", "`applyDeleteEmptyDirectory`", "Applies"),
        ("abstract void $0drain(int a, Sink nos);", "@param nos the `nos` argument", "the nos"),
        ("abstract String $0createXmlContent();", "XML content", "an XML"),
        ("Pool $0newInstance() { return Pools.getInstance(); }", "Pools.getInstance", "new"),
        ("class NodeInfo { abstract boolean $0isLeader(); }", "this object is a leader", "this info"),
        ("void $0guard() { if (Env.isAtLeastVersion(NINE)) throw new Old(); }", "isAtLeastVersion(NINE)", "at least"),
        ('private void $0addHeaders(Reply r) { r.put("a", "b"); r.put("c", "d"); }', "`r.put`", "and `r.put`"),
        ("void $0tally() { index = new HashMap<>(); while (more()) step(); }", "`tally`", "empty"),
        (
            "List<Slip> $0slips() { return loans.stream().map(l -> new Slip(l)).collect(Collectors.toList()); }",
            "slips",
            "of a new",
        ),
        ("abstract Client $0createDefault();", "default client", "default."),
        ("Matcher<Title> $0sameTitle(Title t) { return new TitleMatcher(t); }", "`TitleMatcher`", "the same title"),
        ("abstract void $0dump(int a, OutputStream os);", "@param os the output stream", "OS"),
        ("abstract void $0tee(PrintStream ps1, PrintStream ps2);", "the first print stream", "first ps"),
        ("int $0span() { return days.length; }", "the number of days", "length"),
        ("String $0four(String s) { return s + s + s + s; }", "Returns a `String`", "followed by"),
        ("void $0probe() { try { lend(null); fail(); } catch (Refusal e) { } }", "`lend(null)`", "fail"),
        ("abstract Stream<Loan> $0streamLoans();", "Returns a `Stream<Loan>`", "stream loans"),
        ("abstract void $0setToEqualsType();", "`setToEqualsType`", "Sets to"),
        ("abstract void $0handle(Integer o);", "the `o` argument", "argument to"),
        ("@Test void $0testSmoke() { assertTrue(true); }", '"smoke"', "`true` is"),
        ("Loan $0getLoan(String title) { return index.get(new Key(title)); }", "loan", "made from"),
        ("void $0drop(Link l) { if (l.isTokenBased()) history.clear(); }", "is token based", "is based"),
        ('@Test void $0testRead() { while (more()) next(); assertTrue(true, "ok"); }', '"read"', "assertTrue"),
        ("abstract Request $0mockPingRequest();", "Returns a `Request`", "the mock"),
        ("Pane base; Pane $0getBasePane() { return base; }", "@return the base pane", "`base`"),
        ("@Test void $0testGone() { try { assertTrue(desk.has(1)); } catch (Gone e) { } }", '"gone"', "`true`"),
        ("abstract void $0addTitles(Set<String> titles, Shelf shelf);", "`addTitles`", "Adds"),
        ("abstract void $0fireLoanStart();", "`fireLoanStart`", "Fire"),
        ("abstract void $0keep(Object arg2);", "the `arg2` argument", "second"),
        ("char $0plain(int c) { char rval = 0; while (c > rval) rval++; return rval; }", "@return", "the rval"),
        ("abstract void $0tell(int a, String retmsg);", "the `retmsg` argument", "the retmsg"),
        (
            "abstract void $0fit(int strength, int threshold);",
            "the strength @param threshold the threshold",
            "argument",
        ),
        ("abstract String $0encodeHexString(byte[] bytes);", "`encodeHexString`", "Encodes"),
        ("static void $0setEnabled(Menu menu) { if (bare(menu)) menu.grey(); }", "menu.grey()", "property"),
        ("String $0slug(String s) { return s.replace('_', '-').toLowerCase(); }", "@return", "`'-'` in lower"),
        ("abstract String $0fiddleName(String origin);", "Returns a `String`", "fiddle name"),
        ("abstract String $0shelfName(Shelf origin);", "the shelf name", "`String`"),
        ("abstract void $0dump(int a, ByteArrayOutputStream os);", "@param os the byte array output stream", "OS"),
        (
            "@Test void $0testBound() { assertThrows(Busy.class, () -> { Socket s = new Socket(port); }); }",
            "a `Busy` is thrown",
            "`Socket`",
        ),
        ("Loan $0getLoan() { return index.get(getValue()); }", "loan", "value for the value"),
        ("void $0probe() { try { out.ping(); } catch (Throwable t) { fail(); } }", "`out.ping()`", "among"),
        ("abstract void $0keep(int a, JMeterProperty jp);", "`JMeterProperty`", "meter property"),
        ("static String $0toSnakeCase(String title) { while (a()) b(); return c(title); }", "to snake case", "a snake"),
        ("abstract Writer $0createTeePrint();", "`createTeePrint`", "a tee print"),
        (
            "/** Opens it.\n * @param late if true, opens it late */ void open(boolean late) { go(late); }"
            " void $0open(boolean late, int day) { go(late, day); }",
            "the `late` flag",
            "if true",
        ),
        ("abstract byte[] $0readFile(String name);", "@return the resulting byte array", "@return the file"),
        ("AtomicReference<Loan> loanRef; Loan $0peek() { return loanRef.get(); }", "value of `loanRef`", "reference"),
        ("abstract void $0showRenderXmlReply();", "`showRenderXmlReply`", "Shows"),
        ("abstract void $0draw(int x, Icon img);", "@param img the `img` argument", "the img"),
        ("abstract double $0get98thPercentile();", "98thPercentile", "98 th"),
        ("void $0refill() { if (!isCache()) loans.clear(); }", "`isCache()` is `false`", "not cache"),
        ("Library $0getPanel() { return this; }", "@return this library", "chaining"),
        ("List<Object[]> $0data() { return Arrays.asList(new Object[][] {{1}, {2}}); }", "data", "elements of"),
        ("abstract <A> void $0gather(Supplier<A> into);", "<A> the type argument of `into`", "values"),
        (
            "class DeskTest { boolean closed; @Before void $0prepare() { closed = false; } }",
            "sets `closed` to `false`",
            "this test",
        ),
        (
            "Loan $0getFirstLate() { if (a.isLate()) return a; if (b.isLate()) return b; return null; }",
            "or `null` if",
            "or `a`",
        ),
        (
            "Desk $0createDeskWithAutoOpenDrawerDir(File dir) { Desk d = fresh(dir); d.go(); return d; }",
            "the desk",
            "auto open",
        ),
        ("Thread $0startWorker() { Thread t = spawn(); t.start(); return t; }", "Starts the thread", "start worker"),
        ("abstract Thread $0startWorker();", "Returns a `Thread`.", "start worker"),
        ("abstract Instant $0startTime();", "the start time", "Starts"),
        (
            "record Fine(long id, boolean paid) { Fine $0withPaid(boolean paid) { return new Fine(id, paid); } }",
            "Returns a new `Fine`",
            "Sets",
        ),
        ("record $0Fine(long id, boolean paid) {}", "A record of `id` and `paid`.", "a paid"),
        ("boolean $0settled() { return loans.stream().noneMatch(l -> !l.paid()); }", "every loan is paid", " no "),
        ("boolean $0isLoud() { return log.isDebugEnabled(); }", "loud", "the debug"),
        ("abstract void $0notifyChangeInHistory();", "`notifyChangeInHistory`", "Notifies"),
        ("abstract void $0notifyListeners();", "listeners", "Performs"),
        ("abstract void $0ensureCatalogLoaded();", "`ensureCatalogLoaded`", "Ensures"),
        ("abstract void $0renewOneLoan();", "`renewOneLoan`", "the one"),
        ("abstract Vote $0lookForLeader();", "for the leader", "for leader"),
        ("String toList; String $0toList() { return toList; }", "`toList`", "Converts"),
        ("Object $0readResolve() { size = 0; return this; }", "@return this library", "chaining"),
        ("class ThreadWithPump { ThreadWithPump $0go() { run(); return this; } }", "this object", "this pump"),
        ("abstract void $0join(Peer self);", "@param self the `self` argument", "the self"),
        ("abstract void $0fail(int a, IOException ioe);", "@param ioe the IO exception", "the ioe"),
        ("abstract int $0clamp(int v, int lo, int hi);", "@param lo the `lo` argument", "second"),
        ("abstract int $0gcd(int a, int b);", "@param b the second value", "argument"),
        ("class $0FeesChargedPerDay { int days; void run() {} }", "A class whose `run` method", "charged"),
        (
            "List<Loan> $0merged(List<Loan> loans) { if (this.loans.isEmpty()) return null; return both(loans); }",
            "`this.loans` is empty",
            "if the loans",
        ),
        (
            "void $0load() { try { a(); } catch (Late e) { try { b(); } catch (Late f) { throw new Lost(); } } }",
            "if a `Late` occurs",
            "occurs and",
        ),
        (
            'void $0rehearse(String mode) { System.setProperty("m", mode);'
            ' try { act(); } finally { System.clearProperty("m"); } }',
            "`act()`",
            "system property",
        ),
        ("void $0audit() { started = true; try { scan(); } finally { started = false; } }", "`scan()`", "started"),
        (
            '@After void $0tidy() { desks.drop("a"); desks.drop("b"); catalog.close(); }',
            "calls `desks.drop` and closes the catalog.",
            "among",
        ),
        (
            "@Test void $0testFee() { assertTrue(desk.open()); assertTrue(desk.open()); }",
            "expecting that `desk.open()` is `true`",
            "among",
        ),
        ("@Test void $0shouldRunSingleCall() { assertTrue(task.get()); }", '"should run single call"', "that it"),
        (
            "@Test void $0testSameResults() { clock.advance(5); for (int d : days) assertEquals(a(d), b(d)); }",
            'Tests the case "same results", using `a` and `b`.',
            "advance",
        ),
        (
            "@Test void $0testGrows() { int n = desk.size(); assertEquals(0, n); desk.add(); n += 1;"
            " assertTrue(desk.isBusy()); }",
            "`desk.isBusy()` is `true`",
            "`n`",
        ),
    ],
)
def test_no_guess_becomes_a_claim(describe, marked, wanted, unwanted):
    said = describe(marked)
    assert wanted in said
    assert unwanted not in said


@pytest.mark.parametrize("words", ["the parcel is to be", "we are"])
def test_a_neighbour_does_not_lend_its_auxiliary_verbs_or_pronouns(describe, words):
    said = describe(
        f"""class Parcel {{
            /** Returns true if {words} insured. */ boolean isInsured() {{ return check(); }}
            boolean $0isAvailable() {{ return check(); }}
        }}"""
    )
    assert "available" in said
    assert words not in said


def test_a_neighbour_does_not_tie_the_result_to_an_ignored_argument(describe):
    said = describe(
        """class Desk {
            /** Returns the shelf for the given branch. */ String getShelf(Branch branch) { return find(branch); }
            String $0getRoom(Branch branch) { return find(all); }
        }"""
    )
    assert "given" not in said


def test_a_sentence_that_the_new_names_garble_is_not_lent(describe):
    said = describe(
        """class TextField {
            /** Returns the text in the text field. */ String getText() { return area.read(); }
            String[] $0getTextLines() { return area.read(); }
        }"""
    )
    assert "text lines" in said
    assert "lines field" not in said


def test_a_getter_is_not_lent_a_sentence_whose_result_is_cut_off(describe):
    said = describe(
        """class Desk {
            /** Performs the check for loops and returns the target. */ Desk getLink(Site site) { return probe(site); }
            Desk $0getLink() { return resolved(); }
        }"""
    )
    assert "the check" not in said


@pytest.mark.parametrize(("name", "garbled"), [("setReplyTo", "reply to."), ("setMyTitle", "the my")])
def test_a_name_that_is_no_noun_is_not_put_into_a_lent_sentence(describe, name, garbled):
    said = describe(
        f"""class Mail {{
            /** Sets the subject. */ void setSubject(String s) {{ subject = s; }}
            void $0{name}(String s) {{ {name[3].lower()}{name[4:]} = s; }}
        }}"""
    )
    assert said.startswith("Set")
    assert garbled not in said


@pytest.mark.parametrize(
    ("name", "sentence", "is_slip"),
    [
        ("setHeaders", "sets the headers for this writer", True),
        ("setHeaders", "sets the headers", False),
        ("getRealm", "returns the realm for the given host", True),
        ("getRealm", "returns the realm for the given link", True),
        ("getRealm", "returns the of the realm", True),
        ("setUseCache", "sets whether to send a use cache", True),
        ("getInputHandler", "gets the input handler of the InputHandler", True),
        ("lookForLeader", "looks for leader", True),
    ],
)
def test_the_network_may_not_add_or_drop_these_words(name, sentence, is_slip):
    parameters = (Parameter("Link", "link"), Parameter("Host", "host"))
    own = Declaration("method", name, "Writer", returns="boolean", parameters=parameters, body=("link", "ask"))
    assert has_slip(tuple(sentence.split()), Profile(own), []) == is_slip


def test_a_delegation_is_told_once(describe):
    said = describe("public Link $0connect(Host a, int b) { return dialer.connect(mode, a, b); }")
    assert said.count("`dialer.connect") == 1


@pytest.mark.parametrize(
    ("text", "javadoc"), [("`/loans/{id}`", "{@code /loans/{id}}"), ("`}{`", "<code>&#125;&#123;</code>")]
)
def test_only_unbalanced_braces_become_entities(text, javadoc):
    assert as_javadoc(text) == javadoc


def test_a_lent_sentence_names_no_type_that_is_made_of_words(describe):
    said = describe(
        """class Slip {
            /** Create an instance of {@link Slip}. */ Slip createSlip() { return new Slip(); }
            SlipPrinter $0createPrinter() { return new SlipPrinter(); }
        }"""
    )
    assert "`Printer`" not in said
    assert "`SlipPrinter`" in said


LONG_CALL = 'desk.find("' + "a long title " * 7 + '", {})'
THREE_LISTS = "List<Loan> a, List<Loan> b, List<Loan> c"


@pytest.mark.parametrize(
    ("marked", "wanted", "unwanted"),
    [
        (
            f"@Test void $0testFind() {{ assertTrue(desk.isOpen()); assertNotNull({LONG_CALL.format(1)});"
            f" assertNull({LONG_CALL.format(2)}); }}",
            "`desk.isOpen()` is `true`",
            "(...)",
        ),
        (
            "class Desk extends old.Desk { $0Desk(int slots) { super(slots); } }",
            "to the superclass constructor",
            "`Desk` constructor",
        ),
        (
            f"class Desk {{ List<Loan> x, y, z; $0Desk({THREE_LISTS}) {{ x = a; y = b; z = c; }} }}",
            "keeps `a`, `b` and `c` without",
            "among",
        ),
        (
            f"class Desk {{ List<Loan> v, w, x, y, z; $0Desk({THREE_LISTS}, List<Loan> d, List<Loan> e)"
            " { v = a; w = b; x = c; y = d; z = e; } }",
            "keeps `a` and `b`, among other arguments, without",
            "`b` without",
        ),
        (
            "class Desk { int x, y, z; $0Desk(int n) { x = n * 2; y = n * 3; z = n * 4; } }",
            "among other fields",
            "`z`",
        ),
        ("interface ShelfInterface { void $0close(); }", "this object", "this interface"),
        (
            'boolean hasLoan() { return catalog.hasLoan("a", 1); } boolean $0probe() { return hasLoan(); }',
            "`hasLoan()`",
            "this library has",
        ),
        ("abstract class DeskBenchmark { abstract boolean $0hasLoan(); }", "`hasLoan`", "this benchmark"),
        ("abstract Result $0getShelfWithReflection(Object book);", "@return the result", "the shelf"),
        (
            "static EmbeddedElastic $0launch() { EmbeddedElastic embeddedElastic = plan().port(any()).build();"
            " embeddedElastic.go(); return embeddedElastic; }",
            "@return the `EmbeddedElastic`",
            "embedded elastic",
        ),
        (
            "enum Genre { A; String value; static Genre $0of(String value) {"
            " for (Genre g : values()) { if (g.value.equals(value)) return g; } return null; } }",
            "the first constant whose value equals",
            "first value",
        ),
        ("int[] $0levels(int n) { int[] l = {4, 4}; if (n > 1) { l[0] = n; } return l; }", "@return", "4, 4"),
        ("int[] $0levels(int n) { int[] l = new int[] {4, 4}; Arrays.fill(l, n); return l; }", "@return", "4, 4"),
        (
            "class Desk { Map<String, String> texts; String $0text(String key) { if (texts == null) { load(); }"
            " return pick(texts, key); } private String pick(Map<String, String> from, String key) {"
            " Objects.requireNonNull(from); return from.get(key); } }",
            "@param key",
            "@throws",
        ),
        (
            "class Desk { Loan loan; void $0renew() { loan = find(); Objects.requireNonNull(loan); loan.renew(); } }",
            "Assigns `loan`",
            "is `null`",
        ),
    ],
)
def test_no_wording_implies_what_the_code_denies(describe, marked, wanted, unwanted):
    said = describe(marked)
    assert wanted in said
    assert unwanted not in said
