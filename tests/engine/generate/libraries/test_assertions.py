"""Assertions and mocks, in the framework that the file has."""

import pytest

JARS = "junit4 hamcrest junit-jupiter-api opentest4j apiguardian-api assertj-core mockito-core"
FIVE, FOUR, ASSERTJ = "org.junit.jupiter.api.Test", "org.junit.Test", "org.assertj.core.api.SoftAssertions"


@pytest.fixture(scope="module")
def first(with_jars):
    return with_jars(JARS.split())


@pytest.mark.parametrize(
    ("imports", "hint", "code"),
    [
        (FIVE, 'assert that the name is "Rex"', 'assertEquals("Rex", animal.getName());'),
        (FIVE, "the diet should be MEAT", "Diet.MEAT, animal.getDiet());"),
        (FOUR, "check that the weight is 1.5", "assertEquals(1.5, animal.getWeight(), 0.0);"),
        (ASSERTJ, "assert the name is not null", "assertThat(animal.getName()).isNotNull();"),
        (FIVE, "assert that animal.feed() throws IllegalStateException", "Exception.class, () -> animal.feed());"),
    ],
)
def test_assertions(first, imports, hint, code):
    assert first(hint, "void check(Animal animal)", imports).endswith(code)


@pytest.mark.parametrize(
    ("hint", "signature", "code"),
    [
        ("make sure there are 4 animals", "void f(List<Animal> animals)", "assertEquals(4, animals.size());"),
        ('assert the tag contains "a"', "void f(Optional<String> tag)", 'assertEquals(Optional.of("a"), tag);'),
        ('assert ages maps "a" to 3', "void f(Map<String, Integer> ages)", 'assertEquals(3, ages.get("a"));'),
        ('assert the message is "a"', "void f(Exception error)", 'assertEquals("a", error.getMessage());'),
    ],
)
def test_claims_about_what_a_value_holds(first, hint, signature, code):
    assert first(hint, signature, FIVE) == code


@pytest.mark.parametrize(
    ("imports", "hint", "signature", "code"),
    [
        (FIVE, 'the tag starts with "a"', "String tag", 'assertTrue(tag.startsWith("a"));'),
        (FIVE, "expect ages to be exactly 2, 5", "int[] ages", "assertArrayEquals(new int[] {2, 5}, ages);"),
        (
            FIVE,
            "cached and fresh are the very same instance",
            "Animal cached, Animal fresh",
            "assertSame(fresh, cached);",
        ),
        (
            FIVE,
            "the two animals have different names",
            "Animal a, Animal b",
            "assertNotEquals(b.getName(), a.getName());",
        ),
        (FIVE, "skip this test unless online", "boolean online", "assumeTrue(online);"),
        (FIVE, "compare expected and actual within 0.5", "double expected, double actual", "(expected, actual, 0.5);"),
        (FIVE, "feeding should finish within 2 seconds", "Animal animal", "ofSeconds(2), () -> animal.feed());"),
        (ASSERTJ, 'tags include "a" and "b"', "List<String> tags", 'assertThat(tags).contains("a", "b");'),
        (ASSERTJ, "no duplicates in tags", "List<String> tags", "assertThat(tags).doesNotHaveDuplicates();"),
        (
            ASSERTJ,
            "seen has the same elements as expected, in any order",
            "Set<String> expected, List<String> seen",
            "assertThat(seen).containsExactlyInAnyOrderElementsOf(expected);",
        ),
        (
            ASSERTJ,
            'animal.feed() throws with a message containing "full"',
            "Animal animal",
            'assertThatThrownBy(() -> animal.feed()).hasMessageContaining("full");',
        ),
    ],
)
def test_a_test_says_what_it_expects_without_the_word_assert(first, imports, hint, signature, code):
    assert first(hint, f"void f({signature})", imports).endswith(code)


def test_a_fact_above_the_act_is_not_asserted(first):
    asked = "the diet is MEAT", "void f(Animal animal)", FIVE
    assert first(*asked).startswith("assertEquals(")
    assert not first(*asked, below="animal.feed();\n")


def test_another_test_is_not_taken_for_the_deed_that_it_is_named_after(first):
    members = "    @Test\n    void washCage() {}\n"
    assert first("wash the cage", "void f()", members=members.replace("@Test", "")) == "washCage();"
    assert not first("wash the cage", "void f()", FIVE, members=members)


def test_a_second_call_is_asserted_only_after_a_first(first):
    assert not first("feeding it again throws IllegalStateException", "void f(Animal animal)", FIVE)


def test_the_assertion_is_imported_from_the_files_framework(first):
    for imports, owner in ((FOUR, "org.junit.Assert"), (FIVE, "org.junit.jupiter.api.Assertions")):
        text = first("assert the name is null", "void check(Animal animal)", imports, whole=True)
        assert f"import static {owner}.assertNull;" in text


@pytest.mark.parametrize("hint", ["assert the animal equals the animal", "assert that the animal is vaccinated"])
def test_no_assertion_that_cannot_fail_or_is_not_understood(first, hint):
    assert not first(hint, "void check(Animal animal)", FIVE)


@pytest.mark.parametrize(
    ("hint", "code"),
    [
        ('stub cageOf to return "B2"', 'when(keeper.cageOf(anyLong())).thenReturn("B2");'),
        ("verify that wash was never called", "verify(keeper, never()).wash(any());"),
        ("verify cageOf was called 3 times with 7", "verify(keeper, times(3)).cageOf(7);"),
        ("wash was never called", "verify(keeper, never()).wash(any());"),
        ("the keeper was not touched at all", "verifyZeroInteractions(keeper);"),
        ('cageOf gives "A" first, then "B"', 'when(keeper.cageOf(anyLong())).thenReturn("A").thenReturn("B");'),
        ('cageOf returns "A" for 7', 'when(keeper.cageOf(7)).thenReturn("A");'),
        ("reset the mocks", "reset(keeper);"),
    ],
)
def test_mocks(first, hint, code):
    assert first(hint, "void check(Keeper keeper)", FIVE) == code


def test_without_a_framework_on_the_classpath_there_is_no_assertion(with_jars):
    assert "assertEquals" not in with_jars([])('assert that the name is "Rex"', "void check(Animal animal)")
