import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.budget import Budget
from limner.engine.comment.declarations import members
from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.java.syntax import JavaFile


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("int $0doubled(int count) { return count * 2; }", "Returns twice the given count."),
        ("int $0pick(int a, int b) { return a < b ? a : b; }", "Returns the smaller of `a` and `b`."),
        ("int $0pick(int a, int b) { return a < b ? b : a; }", "Returns the larger of `b` and `a`."),
        (
            "long $0share(int tip) { return (balance + tip) / size; }",
            "Returns (the balance plus the given tip) divided by the size.",
        ),
        (
            "List<Loan> $0getLoans() { return Collections.unmodifiableList(loans); }",
            "Returns an unmodifiable view of the loans.",
        ),
        ("List<Loan> $0getLoans() { return new ArrayList<>(loans); }", "Returns a copy of the loans."),
        (
            "List<Loan> $0order() { var all = new ArrayList<>(loans); Collections.sort(all); return all; }",
            "Returns a copy of the loans, sorted.",
        ),
        (
            "int $0owed() { return loans.stream().filter(Loan::isLate).mapToInt(Loan::getFee).sum(); }",
            "Returns the sum of the fees of the loans that are late.",
        ),
        (
            "int $0owed() { int n = 0; for (Loan l : loans) if (l.isLate()) n += l.getFee(); return n; }",
            "Returns the sum of the fees of the loans that are late.",
        ),
        (
            "int $0kept() { int n = 0; for (Loan l : loans) { if (l.isLate()) continue; n++; } return n; }",
            "Returns the number of loans that are not late.",
        ),
        (
            "Loan $0top() { return Collections.min(loans, Comparator.comparing(Loan::getFee).reversed()); }",
            "Returns the loan with the highest fee.",
        ),
        ("boolean $0clean() { return !loans.stream().anyMatch(l -> l.isLate()); }", "Returns whether no loan is late."),
        (
            "boolean $0clean() { for (Loan l : loans) if (l.isLate()) return false; return true; }",
            "Returns whether every loan is not late.",
        ),
        (
            "int $0at(int day) { for (int i = 0; i < days.length; i++) if (days[i] > day) return i; return -1; }",
            "Returns the index of the first day that is greater than the given day, or `-1` if there is none.",
        ),
        (
            "long $0mean() { if (size == 0) return 0; return balance / size; }",
            "Returns the balance divided by the size, or `0` if the size is zero.",
        ),
        (
            "Catalog $0catalog() { if (catalog == null) catalog = load(); return catalog; }",
            "Returns the catalog, which it initializes on first use.",
        ),
        (
            'String $0tag(String title) { return title + " #" + size; }',
            "Returns a string of the form `<title> #<size>`.",
        ),
    ],
)
def test_the_result_comes_from_the_expression(describe, marked, expected):
    assert describe(marked).partition(" @")[0] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "void $0note(String title, Fine fine) { index.get(title).addFine(fine); }",
            "Adds the given fine to the value for the given title in the index.",
        ),
        ("int $0visit() { return visits.incrementAndGet(); }", "Increments the visits and returns the new value."),
        (
            "int $0drain() { int old = size; size = 0; return old; }",
            "Sets the size to `0` and returns the previous size.",
        ),
        (
            "void $0pay(long fee) { if (fee > 0) balance -= fee; }",
            "Subtracts the given fee from the balance if the given fee is positive.",
        ),
        (
            "void $0lend(Loan loan) { if (loan == null) return; loans.add(loan); }",
            "Adds the given loan to the loans, unless the given loan is `null`.",
        ),
        (
            "void $0shut() { if (closed.getAndSet(true)) return; loans.clear(); }",
            "Clears the loans, unless `closed` is already set, as on a second call.",
        ),
        (
            "void $0start() { if (started) return; started = true; for (var l : listeners) l.go(); }",
            "Starts this library, unless it is already started, as on a second call."
            " It marks this library as started and calls `go` on each listener.",
        ),
        (
            "void $0tidy() { lock.lock(); try { loans.removeIf(Loan::isLate); } finally { lock.unlock(); } }",
            "Removes the loans that are late. Holds `lock` while it works.",
        ),
        (
            "void $0hush(Reader reader) { try { reader.close(); } catch (IOException e) {} }",
            "Closes the given reader. Ignores any `IOException`.",
        ),
        ("void $0flush() {}", "Does nothing."),
        (
            "$0Library(List<Loan> loans) { this.loans = List.copyOf(loans); }",
            "Creates a new `Library` with the given loans, and sets the loans to an unmodifiable"
            " copy of the given loans.",
        ),
        (
            "/** Prints the loans with the given width. */ void print(int width) { go(); } void"
            " $0print() { print(80); }",
            "Prints the loans, with `80` as `width`.",
        ),
        (
            "/** The fee of one late day. */ int rate; int $0getRate() { return rate; }",
            "Returns the fee of one late day.",
        ),
    ],
)
def test_what_a_body_changes_and_when(describe, marked, expected):
    assert describe(marked).partition(" @")[0] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            '@Controller @RequestMapping("/desk") class Desk { @GetMapping("/help") String $0help()'
            ' { return "pages/help"; } }',
            "Handles GET requests to `/desk/help` and returns the name of the view `pages/help`.",
        ),
        (
            '@Controller class Desk { @PostMapping("/renew") String $0renew(long id) { return'
            ' "redirect:/loans/" + id; } }',
            "Handles POST requests to `/renew` and returns a redirect to `/loans/<id>`.",
        ),
        (
            '@RestController class Desk { @GetMapping("/ping") String $0ping() { return "pong"; } }',
            'Handles GET requests to `/ping` and returns `"pong"`.',
        ),
        (
            "interface Loans extends CrudRepository<Loan, Long> { List<Loan>"
            " $0findByFeeGreaterThanOrderByTitle(int fee); }",
            "Returns the loans whose fee is greater than the given fee, sorted by title.",
        ),
        (
            "interface Loans extends CrudRepository<Loan, Long> { long $0countByOwnerIsNull(); }",
            "Returns the number of loans whose owner is `null`.",
        ),
        (
            "@Transactional(readOnly = true) int $0count() { return loans.size(); }",
            "Returns the number of loans. Runs in a read-only transaction.",
        ),
        (
            "@Test void $0refusesLateLoans() { assertThrows(Refusal.class, () -> desk.renew(late)); }",
            'Tests the case "refuses late loans", expecting that `desk.renew(late)` throws a `Refusal`.',
        ),
        (
            '@Test void $0testFee() { assertEquals("two days", 4, loan.fee(2)); }',
            "Tests `fee`, expecting that `loan.fee(2)` equals `4`.",
        ),
        (
            '@Controller class $0Desk { @GetMapping("/help") String help() { return "help"; } }',
            "A Spring MVC controller that handles requests to `/help`.",
        ),
        (
            "class $0LoanNotFoundException extends RuntimeException {}",
            "An unchecked exception that signals that the loan is not found.",
        ),
        ("class $0Fees { static int daily() { return 1; } }", "A utility class whose `daily` method returns `1`."),
        ("class $0Fees { int rate; int daily() { return rate; } }", "A class whose `daily` method returns `rate`."),
        ("enum $0LoanState { OUT, BACK }", "A loan state: `OUT` or `BACK`."),
        ("class Fees { private $0Fees() {} static int daily() { return 1; } }", "Prevents instantiation."),
    ],
)
def test_annotations_and_conventions(describe, marked, expected):
    assert describe(marked).partition(" @")[0] == expected


@pytest.mark.parametrize(
    ("marked", "false"),
    [
        ("List<Loan> $0some() { var all = new ArrayList<Loan>(); fill(all); return all; }", "empty"),
        ("List<Loan> $0some() { var all = new ArrayList<>(loans); all.remove(0); return all; }", "copy"),
        ("int $0fees() { int n = 5; for (Loan l : loans) n += l.getFee(); return n; }", "sum"),
        ("int $0fees() { int n = 0; for (Loan l : loans) n += l.getFee(); n *= 2; return n; }", "sum"),
        ("int $0fees() { int n = 0; for (Loan l : loans) { n += l.getFee(); if (n > 9) break; } return n; }", "sum"),
        ("int $0next(int day) { day = day % 7; return day + 1; }", "plus"),
        ("void $0write(OutputStream out) { dump(out, 1); more(); }", "Writes the"),
        ("void $0close(Exception cause) { fail(cause); more(); }", "Closes the given"),
        ("void $0addFine(String title, Fine fine) { pick(title, 1).take(fine); }", "to this library"),
        ("Library $0title(String title) { this.title = title; return this; }", "Returns the title"),
        ("Desk $0title(String title) { this.title = title; return this; }", "Returns the title"),
        ("Refusal $0raiseAlarm() { throw new Refusal(); }", "the raise alarm"),
    ],
)
def test_what_only_looks_so_is_not_said(describe, marked, false):
    assert false not in describe(marked)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "Loan $0find(long id) { return catalog.findById(id).orElseThrow(Missing::new); }",
            "@throws Missing if there is no loan with the given ID",
        ),
        (
            'void $0name(String title) { Assert.hasText(title, "title"); }',
            "@throws IllegalArgumentException if `title` is `null` or blank",
        ),
        (
            "void $0pay(int fee) { test(fee); } private void test(int n) { if (n < 0) throw new Refusal(); }",
            "@throws Refusal if `fee` is negative",
        ),
        ("@Deprecated(forRemoval = true) void $0old() {}", "@deprecated This method is due to be removed."),
        ("@Deprecated class $0Old {}", "@deprecated This class should no longer be used."),
    ],
)
def test_tags_from_helpers_and_annotations(describe, marked, expected):
    assert describe(marked).endswith(expected)


@pytest.mark.parametrize(
    "marked",
    [
        'void $0call(String who) { if (who == null) who = "all"; Objects.requireNonNull(who); }',
        "void $0pay() { test(5); } private void test(int n) { if (n < 0) throw new Refusal(); }",
        "void $0pay(int fee) { try { test(fee); } catch (Refusal e) {} } private void test(int n) {"
        " throw new Refusal(); }",
    ],
)
def test_no_refusal_is_told_that_the_caller_cannot_meet(describe, marked):
    assert "@throws" not in describe(marked)
    assert "must not" not in describe(marked)


def test_facts_point_at_their_code_and_can_be_stored(commenter):
    file = JavaFile("class A { int size; int grow(int step) { size += step; return size; } }")
    facts = commenter.summary(file, list(members(file))[1][0]).facts
    shown = [(fact.kind, file.text[slice(*fact.span)]) for fact in facts.found]
    assert shown == [(Kind.CHANGES, "size += step"), (Kind.RETURNS, "size")]
    assert msgspec.json.decode(msgspec.json.encode(facts), type=Facts) == facts


PIECES = [
    *("if (a == null)", "else", "return", "return a;", "for (var x : xs)", "for (int i = 0; i < xs.size(); i++)"),
    *("{", "}", ";", "a", "a = b;", "int b = a + b;", "b++;", "xs.add(x);", "xs.stream()", ".filter(x -> x)", ".sum()"),
    *(".max()", ".orElseThrow()", ".collect(joining())", "throw new E();", "try {} catch (E e) {}", "a ? b : a", "f()"),
    *("assertThat(a).isInstanceOf();", "assertThrows();", "xs.forEach(X::go);", '"text" +', "new int[0]", "this(1);"),
]


@given(st.sampled_from(["void", "boolean", "@Test void", "Object"]), st.lists(st.sampled_from(PIECES), max_size=7))
def test_any_body_gets_whole_sentences(commenter, head, pieces):
    file = JavaFile(f"class A {{ java.util.List<X> xs; {head} f(X a) {{ {' '.join(pieces)} }} }}")
    for edit in commenter.insert_all(file, Budget(0)):
        assert edit.text.isascii()
        assert "None" not in edit.text


def test_locals_that_name_each_other_take_no_exponential_time(describe):
    steps = "".join(f"int v{n + 1} = v{n} > v{n} ? v{n} : v{n} + v{n};" for n in range(40))
    assert "@return" in describe(f"int $0f(int v0) {{ {steps} return v40; }}")
