"""Names and Javadoc, put to the sources of hints."""

import pytest

from limner.engine.generate.lpn.methods import compact

DEPOT = """import java.util.*;
enum Phase { OPEN, SEALED }
record Crate(String label, int kilos, boolean fragile) {}
class Square {
    Phase phase;
    int slots;
    String note;
    final List<Crate> crates = new ArrayList<>();
    %s
}"""


@pytest.fixture(scope="module")
def first(implement):
    def run(declaration):
        found = implement(DEPOT % f"{declaration} {{$0}}").suggestions
        return compact(found[0].code) if found else None

    return run


@pytest.mark.parametrize(
    ("declaration", "body"),
    [
        (
            "List<Crate> findByKilosGreaterThan(int least)",
            "return crates.stream().filter(crate -> crate.kilos() > least).toList();",
        ),
        ("long countFragile()", "return crates.stream().filter(Crate::fragile).count();"),
        ("boolean isSealed()", "return phase == Phase.SEALED;"),
        ("void seal()", "phase = Phase.SEALED;"),
        ("int totalKilos()", "return crates.stream().mapToInt(Crate::kilos).sum();"),
        ("boolean hasCrates()", "return !crates.isEmpty();"),
        ("void removeFragile()", "crates.removeIf(Crate::fragile);"),
        ("void addCrate(Crate crate)", "crates.add(crate);"),
        ("/** Returns the note in upper case. */ String getNote()", "return note.toUpperCase(Locale.ROOT);"),
        ("/** Returns a copy of the crates. */ List<Crate> getCrates()", "return new ArrayList<>(crates);"),
        (
            "/** Finds the smallest weight. */ static int lightest(List<Integer> weights, int n)",
            "return weights.subList(0, n).stream().min(Comparator.naturalOrder()).orElseThrow();",
        ),
        ("long countInsured()", None),
        ("void removeSpoiled()", None),
        ("/** Returns the crates in the order of loading, which keeps the ship level. */ List<Crate> plan()", None),
        ("/** @throws IllegalStateException if the harbour is frozen */ void setSlots(int slots)", None),
    ],
)
def test_the_first_body(first, declaration, body):
    assert first(declaration) == (body and compact(body))


def test_a_throws_tag_becomes_a_guard(first):
    body = first(
        "/** Sets the slots.\n @throws IllegalArgumentException if slots is negative */ void setSlots(int slots)"
    )
    assert body.startswith("if(slots<0){throw new IllegalArgumentException(")
    assert body.endswith("}this.slots=slots;")


def test_a_recipe_brings_its_imports_and_gives_one_answer(implement):
    text = """class Square {
        /** Reads all lines of a text file. */
        java.util.List<String> load(java.nio.file.Path file) throws java.io.IOException { return null;$0 }
    }"""
    found = implement(text).suggestions
    assert found[0].code.startswith("return Files.readAllLines(file")
    assert "java.nio.file.Files" in found[0].imports
    assert implement(text).suggestions == found
