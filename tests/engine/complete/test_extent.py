"""Unasked, a suggestion goes as far as it is sure: a part of a line, or several lines."""

import pytest

from limner.engine.budget import Budget
from limner.engine.complete.extent import Stop, chosen, ends_well, is_promising
from limner.engine.complete.ranker.parallels import Renaming
from tests.engine.complete.typist import repeated, typing
from tests.support import javac_errors

GUARD = 'if (name == null) {\n            throw new IllegalStateException("no name");\n        }'


def test_a_doubtful_ending_is_left_off_and_a_doubtful_start_is_not_shown():
    stops = [Stop("orders", 0.97), Stop("orders.stream()", 0.95), Stop("orders.stream().count();", 0.42)]
    assert chosen(stops, "return ") == stops[1]
    assert chosen([Stop("orders", 0.42)], "return ") is None


@pytest.mark.parametrize("text", ["orders.", "add(", "a +", "a,", "if (a) {", 'log("a', "if (a) {\n    b();"])
def test_no_suggestion_ends_in_the_middle_of_something(text):
    assert not ends_well(text, "")


def test_what_varies_is_left_to_the_user(project):
    methods = "".join(
        f'    void m{n}(String name) {{\n        System.out.println("{"ab"[n % 2] * (n + 1)}");\n    }}\n'
        for n in range(9)
    )
    session = project({"Habit.java": f"class Habit {{\n{methods}}}\n"})
    assert session.suggest(typing("System.$0"), invoked=False).edit.text == "out.println"


@pytest.mark.parametrize(("newline", "unit"), [("\n", "    "), ("\r\n", "\t"), ("\n", "  ")])
def test_a_block_comes_whole_in_the_files_indent_and_line_ends(project, newline, unit):
    def styled(text):
        return text.replace("    ", unit).replace("\n", newline)

    session = project({"Habit.java": repeated(GUARD)})
    siblings = repeated(GUARD).partition("\n")[2].removesuffix("}\n")
    accepted = session.accept(styled(typing("if (name$0", members=siblings)), invoked=False)
    assert accepted == styled(typing(GUARD, members=siblings))
    assert not javac_errors({"Task.java": accepted})


def test_after_a_part_is_accepted_the_next_is_worked_out(project):
    session = project({"Habit.java": repeated("System.out.println(name.trim());")})
    first = session.suggest(typing("System.out.$0"), invoked=False).edit.text
    assert first == "println(name"
    assert session.suggest(typing(f"System.out.{first}.$0"), invoked=False).edit.text == "trim());"


def test_a_constructor_assigns_the_fields_that_are_left(project):
    marked = "class Box {\n    private final int width;\n    private final int height;\n    private final int depth;\n"
    marked += "    Box(int width, int height, int depth) {\n        this.width = width;\n        $0\n    }\n}\n"
    assert project().suggest(marked, invoked=False).edit.text.startswith("this.height = height;")


def test_the_next_case_is_the_constant_that_is_left(project):
    members = "    enum Tide { LOW, RISING, HIGH_WATER }\n"
    cases = "switch (tide) {\n case LOW:\n  break;\n case RISING:\n  break;\n case $0\n}"
    assert project().suggest(typing(cases, "Tide tide", members)).edit.text.startswith("HIGH_WATER")


def test_a_statement_is_repeated_for_the_next_property(project):
    names = ("Name", "Street", "City")
    bean = "".join(f"String get{n}() {{ return null; }} void set{n}(String value) {{}}\n" for n in names)
    lines = "to.setName(from.getName());\n        to.setStreet(from.getStreet());\n        to.$0"
    session = project({"Card.java": f"class Card {{\n{bean}}}\n"})
    assert session.suggest(typing(lines, "Card from, Card to")).edit.text == "setCity(from.getCity());"


def test_a_siblings_body_is_taken_with_its_names_changed(project):
    members = "    int rows, columns;\n    void growRows(int step) {\n        rows = Math.max(0, rows + step);\n    }\n"
    marked = f"class Grid {{\n{members}    void growColumns(int step) {{\n        $0\n    }}\n}}\n"
    assert project().suggest(marked).edit.text == "columns = Math.max(0, columns + step);"


def test_a_renaming_carries_over_to_other_spellings():
    renaming = Renaming().with_pair("setMaxSize", "setMinAge")
    assert [*map(renaming.applied, ("maxSize", "MAX_SIZE", "getMaxSize", '"maxSize"', "size"))] == [
        *("minAge", "MIN_AGE", "getMinAge", '"minAge"', "size")
    ]


def test_the_alternatives_are_other_whole_lines(project):
    files = {"A.java": repeated("name.strip();", name="A"), "B.java": repeated("name.trim();", name="B")}
    session = project(files)
    found = session.completer.alternatives(*session.open(typing("name.$0")), Budget())
    assert {each.edit.text for each in found[:2]} == {"strip();", "trim();"}


def test_only_a_long_and_nearly_sure_guess_is_worth_the_language_model():
    assert is_promising([Stop("or", 0.9), Stop("orders.stream()", 0.65)])
    assert not is_promising([Stop("size()", 0.6)]) and not is_promising([])


def test_a_line_without_its_indent_gets_no_further_lines(project):
    marked = typing("if (name$0", members=repeated(GUARD).partition("\n")[2].removesuffix("}\n"))
    found = project({"Habit.java": repeated(GUARD)}).suggest(marked.replace("        if (name$0", "if (name$0"), False)
    assert found.edit.text == " == null)"


def test_a_static_method_is_offered_no_instance_field(project):
    marked = "class Tank {\n    int litres;\n    int a() {\n        return litres;\n    }\n"
    marked += "    %sint b(int limit) {\n        return li$0\n    }\n}\n"
    file, offset = (session := project()).open(marked % "static ")
    assert not any("tres" in it.edit.text for it in session.completer.alternatives(file, offset, Budget()))
    file, offset = session.open(marked % "")
    assert any("tres" in it.edit.text for it in session.completer.alternatives(file, offset, Budget()))
