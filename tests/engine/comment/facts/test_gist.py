"""What is said of a body that no fact sums up."""

import pytest

LONG = "Page page = layout.render(size); while (page.hasMore()) { page = page.turn(); Printer.submit(page); }"


@pytest.mark.parametrize(
    ("marked", "wanted"),
    [
        ("List<Loan> $0getLoans() { return loans; }", ", without making a copy."),
        ("public void $0setDays(int[] days) { this.days = days; }", ". It keeps `days` without copying it."),
        ("$0Library(List<Loan> loans) { this.loans = loans; }", "keeps `loans` without copying it."),
        ("int limit = 3; int $0getLimit() { return limit; }", "`limit`, which is initialized to `3`."),
        (
            "final int id; Library(int id) { this.id = id; } int $0getId() { return id; }",
            ", as it was passed to the constructor.",
        ),
        ("$0Library(Catalog c) { catalog = c == null ? Catalog.NONE : c; }", "uses `Catalog.NONE` if `c` is `null`."),
        ("int minutes; $0Library(int hours) { minutes = hours * 60; }", "sets `minutes` to `hours * 60`."),
        (
            "Kind $0detectKind(int c) { switch (c) { case 1: return BOOK; case 2: return MAP; case 3: return DISC;"
            " case 4: return FILM; default: return NONE; } }",
            "; it returns one of several constants, such as `BOOK` or `MAP`.",
        ),
        (
            'void $0loadCatalog() { for (String s : split(System.getProperty("catalog.home"))) { a(s); b(s); } }',
            'it reads the system property `"catalog.home"`.',
        ),
        (f"void $0printReport() {{ if (size > 0) {{ {LONG} }} }}", "; it acts only if `size` is positive."),
        (f"void $0printReport() {{ {LONG} }}", "report, using `layout.render`, `Page.turn` and `Printer.submit`."),
        (f"public void $0printReport() {{ {LONG} }}", "report. It uses `layout.render`,"),
        (
            "class $0Any implements Filter { public boolean accept(Loan loan) { return true; } }",
            "An implementation of `Filter` whose `accept` method returns `true`.",
        ),
        (
            "class $0Stamp extends Step { @Override void take(Loan l) { l.stamp(clerk); } }",
            "whose `take` method uses `Loan.stamp`.",
        ),
    ],
)
def test_something_telling_is_added_to_the_name(describe, marked, wanted):
    assert wanted in describe(marked)


@pytest.mark.parametrize(
    ("marked", "unwanted"),
    [
        ('String password = "swordfish"; String $0getPassword() { return password; }', "swordfish"),
        ("$0Library(List<Loan> loans) { loans = List.copyOf(loans); this.loans = loans; }", "without copying"),
        ("final int id; Library(int id) { id += 1; this.id = id; } int $0getId() { return id; }", "constructor"),
        ("Slip $0createSlip() { Slip s = Slips.shared.slipNode(); s.put(size); return s; }", "slip node of"),
        (
            "Library $0withSize(int n) { if (n == size) return this; return new Library(n, pick(n), 1, 2); }",
            "@return a new",
        ),
        (f'void $0printReport() {{ {LONG} LOG.info("done", summary()); }}', "summary"),
        (f"void $0printReport() {{ if (started) {{ alarm.ring(); throw new Jam(); }} {LONG} }}", "alarm"),
        ('public String $0toString() { String s = "("; for (Loan l : loans) s += l; return s + ")"; }', "<s>"),
    ],
)
def test_what_the_body_does_not_bear_out_is_not_added(describe, marked, unwanted):
    assert unwanted not in describe(marked)
