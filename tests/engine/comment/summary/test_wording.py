import pytest

from limner.engine.comment.sentences import summary_of


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("void $0tick() { clock.advance(size); }", "Calls `clock.advance(size)`."),
        ("Loan $0oldest(int n) { return pick(loans, n); }", "Returns the result of `pick(loans, n)`."),
        (
            "void $0tick() { size = 0; history.clear(); while (busy()) rest(); }",
            "Sets the size to `0` and clears the history, among other things.",
        ),
        (
            "void $0tick(Loan loan) { if (loan == null) size++; else loans.add(loan); }",
            "Increments the size if the given loan is `null`; otherwise adds the given loan to the loans.",
        ),
        (
            "void $0tick(Loan loan) { if (loan != null) { size++; loans.add(loan); } }",
            "If the given loan is not `null`, increments the size and adds the given loan to the loans.",
        ),
        (
            "void $0tick(Fault fault) { if (fault != null) { report(fault); throw fault; } size++; }",
            "Performs the `tick` operation with the given fault; among other things, it increments the size if",
        ),
        (
            "private void $0renewLoans() { clerk.stamp(loans, size); }",
            "Renews the loans by calling `clerk.stamp(loans, size)`.",
        ),
        ("public void $0renewLoans() { clerk.stamp(loans, size); }", "Renews the loans. It calls"),
        (
            "Library $0desk(Desk desk) { this.desk = checkNotNull(desk); return this; }",
            "Sets the desk to the given desk.",
        ),
        (
            'void $0checkDeskOpened() { Assert.state(catalog != null, "shut"); }',
            "Throws an `IllegalStateException` if `catalog` is `null`.",
        ),
        ("long $0getLateLoans() { return visits.get(); }", "Returns the value of `visits`."),
        ("class $0Falcon {}", "The `Falcon` class."),
        ("boolean hideFees; void $0mask() { hideFees = true; }", "Sets `hideFees` to `true`."),
        ("boolean $0idle() { return !catalog.hasDataToSend(); }", "Returns whether the catalog has no data to send."),
        (
            "boolean $0stuck() { for (Loan l : loans) if (l.fee() > l.limit()) return true; return false; }",
            "Returns whether there is a loan for which the loan's fee is greater than the loan's limit.",
        ),
        (
            "List<String> $0titles() { var all = new ArrayList<String>(size); for (Loan l : loans)"
            " all.add(l.getTitle()); return all; }",
            "Returns a new list of the titles of the loans.",
        ),
        (
            "class Refusal extends Fault { $0Refusal(String reason) { super(reason); } }",
            "Creates a new `Refusal` with the given reason, which it passes to the `Fault` constructor.",
        ),
        (
            "$0Library(String name) { this(name, 9); } Library(String name, int desks) {}",
            "Creates a new `Library` with the given name, using `9` as `desks`.",
        ),
        (
            "class $0Sweep implements Desk.Task { public void run() {} }",
            "An implementation of `Desk.Task` whose `run` method does nothing.",
        ),
        ("class $0Slip { int no; String title; }", "A class that holds `no` and `title`."),
        ("enum $0Clerk { INSTANCE }", "An enumeration with the constant `INSTANCE`."),
    ],
)
def test_the_body_says_more_than_the_name(describe, marked, expected):
    assert describe(marked).startswith(expected)


@pytest.mark.parametrize(
    ("marked", "false"),
    [
        ("Map<A, B> $0all() { var all = new HashMap<A, B>(); B old = all.put(a, b); return all; }", "empty"),
        ("Object[] $0all() { var all = new ArrayList<A>(); fill(all); more(all); return all.toArray(); }", "new list"),
        ("void $0tick() { Timer timer = new Timer(); timer.start(); timer.stop(); }", "on a new"),
        ("void $0tick() { started = false; load(); if (!started) size++; }", " if "),
        ("void $0tick() { catalog = load(); if (catalog == null) throw new Missing(); }", "is `null`"),
        ("boolean $0stall() { started = size > 0; return !started; }", "was not started"),
        ("void $0pay(Fee fee) { if (fee.isLate()) { fee.release(); throw new Refusal(); } post(1, fee); }", "release"),
        ("void $0tidy(Path path) { if (size > 0) Files.deleteIfExists(path); }", "exists if"),
        ("int $0fee(Loan loan) { if (loan == null) throw new Missing(); return 0; }", "Always"),
        ("boolean $0dry() { return !catalog.canRead(); }", " read"),
        ("String $0getCode() { return getPropertyAsString(CODE); }", "the property"),
        ("void $0returnLoan(Loan loan) { while (busy()) rest(); }", "Returns"),
        ("Loan $0requireLoan(int id) { while (busy()) rest(); return next(); }", "require loan"),
        ("int $0parseHeader(Reader in) { while (busy()) rest(); return in.skip(); }", "parsed"),
        ("int $0translateToCode(Fault fault) { while (busy()) rest(); return f(); }", "to the code"),
        ("Loan[] $0setupForSend(Loan[] all) { while (busy()) rest(); return f(); }", "property"),
        ("$0Library(long delay) { nextReminderTime = delay; }", "delay the next"),
        ("void $0swap(Desk moveToDesk) { while (busy()) rest(); }", "move to desk"),
        ("Port $0listen() { Port port = open(size); port.bind(host, 1); note(port); return port; }", "the listen"),
        ("void $0setDeskSupportsAsync(boolean on) { deskSupportsAsync = on; }", "supports are"),
        ("static Builder $0custom() { return new Builder(); }", "the custom"),
        ("boolean $0isJava9() { try { load(A, B); return true; } catch (Missing e) { return false; } }", "flag"),
        ("int $0getX() { return x; }", "`X`"),
        ("private void $0save() throws IOException {}", "overriding"),
        (
            "/** Returns the specified desk as is. */ Desk getDesk() { return desk; } int $0getSize() { return size; }",
            "specified",
        ),
        (
            "/** Gets the desk of this object. */ Desk getDesk() { return desk; }"
            " static Shelf $0getShelf() { return shelf; }",
            "this object",
        ),
        (
            "/** Returns the loanIndex. */ Index getLoanIndex() { return loanIndex; }"
            " Index $0getShelfIndex() { return new Index(); }",
            "`shelfIndex`",
        ),
        ("/** Creates a library to be filled later. */ Library() { this(0); } $0Library(int n) { size = n; }", "later"),
    ],
)
def test_what_would_mislead_is_not_said(describe, marked, false):
    assert false not in describe(marked)


@pytest.mark.parametrize(
    "marked",
    [
        'void $0tick() { gate.enter("kiwi"); }',
        'Pass $0oldest(String user) { return gate.enter(user, "kiwi"); }',
        'Pass $0oldest(String user) { return new Pass(user, "kiwi"); }',
        'void $0assertAdmin(User user) { assertEquals("kiwi9182", user.getPassword()); }',
        'class Vault extends Room { $0Vault() { super("kiwi"); } }',
    ],
)
def test_a_string_that_may_be_a_secret_is_not_quoted(describe, marked):
    assert "kiwi" not in describe(marked)


def test_a_dot_inside_code_ends_no_sentence():
    assert summary_of("/** Gives desk.next().title() back. Soon. */") == "Gives desk.next().title() back"
    assert summary_of("/** Gives desk.find(key).title() back. */") == ""
