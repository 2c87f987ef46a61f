"""Hints in a class whose fields offer many other readings."""

import pytest

from tests.engine.generate.compose.stage import HEAD, spelling

FIELDS = """
    interface Plays { List<Play> findAll(); void delete(Play play); }
    static final int MOST_SEATS = 8;
    Plays catalogue;
    Clock clock;
    List<Show> shows;
    List<Booking> bookings;
    Map<Long, Patron> patrons;
    Set<String> blockedEmails;
"""
CASES = {
    "a parameter comes before what a field's elements hold": (
        "Optional<Play> f(List<Play> plays)",
        "the premiere with the most minutes",
        "return plays.stream().filter(Play::premiere).max(Comparator.comparingInt(Play::minutes));",
    ),
    "all of a kind come from its repository": (
        "void f()",
        "delete the comedy plays",
        "for (Play play : catalogue.findAll()) { if (play.genre() == Genre.COMEDY) { catalogue.delete(play); } }",
    ),
    "a property finds its field": (
        "int f()",
        "total seats",
        "return bookings.stream().mapToInt(Booking::getSeats).sum();",
    ),
    "a singular is the variable, not the field": (
        "boolean f(Patron patron)",
        "the patron is under 18",
        "return ChronoUnit.YEARS.between(patron.birthDate, LocalDate.now(clock)) < 18;",
    ),
    "an id stands for its thing": (
        "void f(long patronId)",
        "remove this patron's bookings",
        "bookings.removeIf(booking -> booking.getPatron().id == patronId);",
    ),
    "a thing is filed with its kind": (
        "void f(Patron patron)",
        "store the patron by id",
        "patrons.put(patron.id, patron);",
    ),
    "one of many has the property": (
        "boolean f(Patron patron)",
        "does the patron have a booking with more than 4 seats",
        "return bookings.stream().filter(booking -> patron.equals(booking.getPatron()))"
        ".anyMatch(booking -> booking.getSeats() > 4);",
    ),
    "a message stays text": (
        "void f(Patron patron)",
        'throw IllegalStateException "email blocked" if the email is in blockedEmails',
        'if (blockedEmails.contains(patron.email)) { throw new IllegalStateException("email blocked"); }',
    ),
    "what may be absent is only checked if there": (
        "void f(LocalDate opens, LocalDate closes)",
        "closes, if present, must not be before opens",
        "if (closes != null && closes.isBefore(opens)) {"
        ' throw new IllegalArgumentException("closes must not be before opens"); }',
    ),
    "it is what is added": (
        "void f(Patron patron, BigDecimal tip, Booking booking)",
        "add the tip to the price if it is not null",
        "if (tip != null) { booking.setPrice(booking.getPrice().add(tip)); }",
    ),
}


@pytest.mark.parametrize(("signature", "hint", "code"), CASES.values(), ids=CASES)
def test_the_first_reading_is_about_what_the_hint_names(stage, signature, hint, code):
    found = stage.accepted(f"{HEAD}\nclass Task {{{FIELDS}    {signature} {{\n        /// {hint}\n    }}\n}}\n")
    assert found and spelling(found.code) == spelling(code)
