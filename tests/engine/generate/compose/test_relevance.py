"""Hints in a class whose fields offer many other readings."""

import pytest

from tests.engine.generate.compose.stage import HEAD, spelling

FIELDS = """
    interface Plays { List<Play> findAll(); void delete(Play play); }
    static final int MOST_SEATS = 8;
    Plays catalogue;
    Clock clock;
    List<Show> shows;
    Deque<Play> queued;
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
    "a container beside the repository has to be named": (
        "long f()",
        "number of premiere plays",
        "return catalogue.findAll().stream().filter(Play::premiere).count();",
    ),
    "what is to be kept is not removed": (
        "void f()",
        "remove the comedies from the queued but keep the premieres",
        "queued.removeIf(play -> play.genre() == Genre.COMEDY && !play.premiere());",
    ),
    "a list is cut down in place": (
        "void f(List<String> log)",
        "keep only the last 100 entries of the log",
        "log.subList(0, Math.max(0, log.size() - 100)).clear();",
    ),
    "a queue gives its next": ("Play f()", "take the next play off the queued", "return queued.poll();"),
    "a flag comes before a container of its name": (
        "boolean f(Patron patron)",
        "the patron is blocked",
        "return patron.blocked;",
    ),
    "an address is blocked by being listed": (
        "boolean f(String email)",
        "the email is blocked",
        "return blockedEmails.contains(email);",
    ),
    "a constructor checks its parameter, not the unset field": (
        "final int seatCount; int getSeatCount() { return seatCount; } Task(int seatCount)",
        "reject a seat count that is negative\nthis.seatCount = seatCount;",
        'if (seatCount < 0) { throw new IllegalArgumentException("seat count that is negative"); }',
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
