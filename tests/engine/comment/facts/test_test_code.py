import pytest

JUPITER = "import static org.junit.jupiter.api.Assertions.*; "
LONG = "a title that is far too long for any sentence that a reader would care to finish, and more"


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("assertEquals(null, desk.next());", "`desk.next()` is `null`"),
        ("double slack = 0.1; assertEquals(rate, desk.rate(), slack);", "`desk.rate()` equals `rate` within `slack`"),
        ('assertEquals("rate", rate, desk.rate(), 0.5);', "`desk.rate()` equals `rate` within `0.5`"),
        (f'assertEquals("{LONG}", desk.title());', "`desk.title()` equals the expected value"),
        (f'assertTrue(desk.has("{LONG}"));', "`desk.has(...)` is `true`"),
        ("int fee = 0; fee = desk.fee(); assertEquals(3, fee);", "`desk.fee()` equals `3`"),
        ("int old = desk.fee(); assertNotEquals(old, desk.raise());", "`desk.raise()` does not equal `old`"),
        ("Desk desk = mock(Desk.class); verify(desk).open();", "`open` is called on `desk`"),
        ("assertThat(desk.fee(), is(greaterThan(2)));", "`desk.fee()` matches `is(greaterThan(2))`"),
        ("assertThat(desk.next(), is(not(nullValue())));", "`desk.next()` is not `null`"),
        ("assertThat(desk.days()).containsExactly(1, 2);", "`desk.days()` contains exactly `1` and `2`"),
        ("assertThat(desk.fee()).isBetween(1, 9);", "`desk.fee()` passes `isBetween(1, 9)`"),
        ("assertThrows(kind, () -> desk.renew());", "`desk.renew()` throws an exception"),
        ("ExpectedException rule = none(); rule.expect(Refusal.class); desk.renew();", "a `Refusal` is thrown"),
        (
            "try { desk.renew(); fail(); } catch (Refusal e) { if (e.isLate()) fail(); }",
            "`desk.renew()` throws a `Refusal`",
        ),
    ],
)
def test_what_an_assertion_expects(describe, statements, expected):
    assert describe(f"@Test void $0test() {{ {statements} }}") == f"Checks that {expected}."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            JUPITER + "class DeskTest { @Test void $0test() { assertEquals(4, desk.fee(), () -> why()); } }",
            "Checks that `desk.fee()` equals `4`.",
        ),
        (
            "class DeskTest extends Base { public void $0testOpen() { assertTrue(desk.open()); } }",
            "Tests `open`, expecting that `desk.open()` is `true`.",
        ),
        ("@Test void $0testOverIPv4() { assertTrue(link.up()); }", "Checks that `link.up()` is `true`."),
        (
            "@Test void $0testLateLoan() { roundTrip(late); }",
            'Tests the case "late loan" by calling `roundTrip(late)`.',
        ),
        ("@Test void $0testAnyLoan() { verify(desk, atMost(2)).open(); if (a) assertTrue(b); }", "Tests the case"),
        (
            "@Test void $0testEachLoan() { for (Loan l : loans) l.renew(); }",
            'Tests the case "each loan", using `Loan.renew`.',
        ),
        ("void $0assertPaid(Loan loan) { assertEquals(0, loan.fee()); }", "Checks that `loan.fee()` equals `0`."),
        (
            "@Before public void $0prepare() { catalog = new Catalog(size); catalog.open(); }",
            "Before each test, sets `catalog` to a new `Catalog` and opens the catalog.",
        ),
        (
            "@After public void $0tidy() { if (catalog != null) catalog.close(); }",
            "After each test, closes the catalog if the catalog is not `null`.",
        ),
        (
            "@After public void $0tidy() { loans.clear(); while (busy()) rest(); }",
            "After each test, clears the loans, among other things.",
        ),
        (
            "class $0DeskTest { Desk desk; @Test void opens() {} @Test void closes() {} @Test void lends() {} }",
            "Tests of `Desk`, with 3 test methods, such as `opens` and `closes`.",
        ),
    ],
)
def test_tests_and_their_helpers(describe, marked, expected):
    said = describe(marked)
    assert said.startswith(expected)
    assert "is called" not in said
