"""What the code around a hint does to its answer. Each answer has passed the safety rules and javac."""

import pytest

from limner.engine.java.text import apply_edits
from tests.engine.generate.compose.stage import HEAD, Row, spelling

SEATS = "bookings.stream().mapToInt(Booking::getSeats).sum();"
PLACES = {
    "declares the name that later lines use": (
        "class Task { int f(List<Booking> bookings) {\n/// sum of the seats\nreturn taken * 2; } }",
        f"int taken = {SEATS}",
    ),
    "declares a name in any script": (
        "class Task { int f(List<Booking> bookings) {\n/// sum of the seats\nreturn 座席; } }",
        f"int 座席 = {SEATS}",
    ),
    "assigns the local that has no value yet": (
        "class Task { int f(List<Booking> bookings) { int taken;\n/// sum of the seats\nreturn taken; } }",
        f"taken = {SEATS}",
    ),
    "sets the unset final": (
        "class Task { final String title; Task(String title) {\n/// trim the title\n} }",
        "this.title = title.trim();",
    ),
    "reassigns the parameter of a compact constructor": (
        "record Task(String author, String title) { Task {\n/// trim the title\n} }",
        "title = title.trim();",
    ),
    "reassigns the variable that later lines read": (
        "class Task { void f(String title) {\n/// trim the title\nSystem.out.println(title); } }",
        "title = title.trim();",
    ),
    "changes in place the list that later lines read": (
        "class Task { void f(List<Play> plays) {\n/// sort the plays by title\nSystem.out.println(plays); } }",
        "plays.sort(Comparator.comparing(Play::title));",
    ),
    "makes a new local where nothing else applies": (
        "class Task { void f(Play play) {\n/// the title in upper case\nSystem.out.println(play); } }",
        "String title = play.title().toUpperCase(Locale.ROOT);",
    ),
    "continues the loop around it": (
        "class Task { void f(List<Booking> bookings) { for (Booking booking : bookings) {\n"
        "/// skip it if it is refunded\nSystem.out.println(booking); } } }",
        "if (booking.getState() == State.REFUNDED) { continue; }",
    ),
    "reads a field": (
        "class Task { List<Booking> bookings; int f() {\n/// sum of the seats\n} }",
        f"return {SEATS}",
    ),
    "calls the superclass": (
        "class Task extends Booking { Task(Patron patron) {\n/// call super with the patron and 1\n} }",
        "super(patron, 1);",
    ),
}


@pytest.mark.parametrize(("source", "code"), PLACES.values(), ids=PLACES)
def test_the_code_fits_its_place(stage, source, code):
    assert spelling(stage.accepted(HEAD + source).code) == spelling(code)


def test_a_braceless_body_sees_its_loop_variable_and_gets_braces(stage):
    method = "class Task {\n  void f(List<Booking> bookings) {\n    for (Booking booking : bookings)%s\n  }\n}\n"
    source = HEAD + method % "\n      /// set the seats to 0 and mark it refunded"
    body = " {\n      booking.setSeats(0);\n      booking.setState(State.REFUNDED);\n    }"
    assert apply_edits(source, stage.accepted(source).edits) == HEAD + method % body


def test_braces_follow_the_file(stage):
    source = "class Task\n{\n\tvoid f(int seats)\n\t{\n\t\t/// if seats is negative set it to 0\n\t}\n}\n"
    assert "{\n\t\tif (seats < 0)\n\t\t{\n\t\t\tseats = 0;\n\t\t}\n\t}" in apply_edits(
        source, stage.accepted(source).edits
    )


def test_code_that_leaves_its_purpose_an_error_is_not_offered(stage):
    row = Row("int f(List<Play> plays)", "sort the plays by title", after="return count;")
    assert stage.accepted(row.source()) is None


def test_a_method_is_called_from_another_but_not_from_itself(stage):
    hinted = "(Play play) {\n/// the royalty of the play\n}"
    other = f"class Task {{ int royalty(Play play) {{ return 1; }} int owed{hinted} }}"
    assert stage.accepted(HEAD + other).code == "return royalty(play);"
    assert stage.accepted(f"{HEAD}class Task {{ int royalty{hinted} }}") is None


@pytest.mark.parametrize(
    "row",
    [
        Row(
            "List<String> f(List<Actor> actors)",
            "names of the actors who are not retired",
            "return actors.stream().filter(actor -> !actor.isRetired()).map(Actor::getName).toList();",
        ),
        Row("void f(Actor actor)", "raise the fee by 50", "actor.setFee(actor.getFee() + 50);"),
        Row(
            "Actor f(int fee, String name)",
            "build an actor with the name and the fee",
            "return Actor.builder().name(name).fee(fee).build();",
        ),
    ],
    ids=lambda row: row.hint,
)
def test_members_that_lombok_writes(stage, row):
    assert spelling(stage.accepted(row.source()).code) == spelling(row.code)
