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
    ],
)
def test_mocks(first, hint, code):
    assert first(hint, "void check(Keeper keeper)", FIVE) == code


def test_without_a_framework_on_the_classpath_there_is_no_assertion(with_jars):
    assert "assertEquals" not in with_jars([])('assert that the name is "Rex"', "void check(Animal animal)")
