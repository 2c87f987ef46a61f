"""From a hint at a place to the programs that account for all its words, the likeliest first."""

from __future__ import annotations

import gc
import pkgutil
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.english.encoder import SentenceEncoder
from limner.engine.english.identifiers import FUNCTION_WORDS, word_set
from limner.engine.generate.compose.code.kinds import MOMENTS
from limner.engine.generate.compose.patterns import Rule
from limner.engine.generate.compose.preparing.labels import Unlabelled, unlabelled
from limner.engine.generate.compose.preparing.relevance import narrowed
from limner.engine.generate.compose.preparing.wording import corrected, plainly, tidied
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.compose.reader import Reader, Reading, TooHardError
from limner.engine.generate.compose.statements.errors import with_message
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.link import said_in
from limner.engine.generate.hint.tokens import Span, tokenise
from limner.engine.snippet.place import Place

_FOLDERS = "expressions queries conditions statements text structures dates files testing libraries"
_MOST_TOKENS = 40
_OPERATORS = word_set("max min maximum minimum limit top")
_PLAIN_COMMENT = re.compile("//(?!/)")
_A_TEST = re.compile(r"\.filter\(|Match\(|\bif \(|\.removeIf\(")
_IS_NULL = re.compile(r"(?<![\w.])(\w+) == null")
# Qualifiers that may stand anywhere and bear on the whole hint.
_QUALIFIERS = [
    (name, Rule(f"<before?> {pattern} [,] <after?>", list))
    for name, pattern in (
        (
            "ignores case",
            "[,|;] [and|but] ignoring_case|ignore_case|ignores_case|case_insensitive|case_insensitively"
            "|regardless_of_case|in_any_case|any_case|case_does_not_matter|whatever_case|ignoring_letter_case"
            "|case_ignored|no_matter_case|not_case_sensitive|ignoring_capitalization|without_regard_to_case"
            " [match|comparison]",
        ),
        ("in place", "[,|;] [and|but] in_place"),
        (
            "unchanged",
            "[,|;] [and|but] without|do_not modifying|changing|mutating|touching|modify|change|mutate|touch|reorder"
            "|reordering [input|original|it|list] [list|array]",
        ),
        (
            "unchanged",
            "[,|;] [and|but] [leave|leaving|keep] input|original [list] [stays|is] untouched|unchanged|alone",
        ),
        (
            "in order",
            "[,|;] [and|but] keeping|keep|preserving|preserve|in|in_their"
            " [original|same|their|encounter|first_seen|insertion|list|input] order [of_appearance"
            "|of_first_appearance]",
        ),
        (
            "minds the ends",
            "[,|;] [and] both|both_ends|ends|bounds|both_bounds|both_days|both_dates|first_and_last_day|endpoints"
            "|limits|start_and_end|start_/_end inclusive|included|count|counted",
        ),
        ("minds the ends", "[,|;] inclusive|inclusively|including_both [on_both_ends|at_both_ends|ends|of_both]"),
        ("minds null", "<subject> may|can|might|could be null|missing|absent"),
        ("as of", "as_of|as_at <subject>"),
    )
]


class Composition(NamedTuple):
    """`unknown` are the words that neither the grammar nor the place has; `named` are the variables that it spells.

    A plain comment, unlike a `///` hint or a declaration, may be no order at all.
    """

    programs: list[Value]
    tokens: Span
    unknown: tuple[str, ...]
    named: frozenset[str] = frozenset()
    is_plain_comment: bool = False


@cache
def load_rules() -> None:
    for folder in _FOLDERS.split():
        package = import_module(f"{__package__}.{folder}")
        for module in pkgutil.iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")


def compose(place: Place, hint: str, encoder: SentenceEncoder | None, budget: Budget) -> Composition:
    load_rules()
    reach = Reach(place)
    names = {value.code for value in reach.variables}
    tokens = tokenise(hint, names)
    if len(tokens.span) > _MOST_TOKENS:
        return Composition([], tokens.span, ())
    reading = Reading(reach, tokens, encoder, budget)
    plain = plainly(tokens.span, names)
    whole = tuple(corrected(reading, token) for token in plain)
    reading = Reading(narrowed(reach, whole), tokens, encoder, budget)
    span, qualifiers = _qualified(reading, whole)
    reading.tokens = tokens._replace(span=span)
    aside = len(plainly(tokenise(hint.partition(" (")[0], names).span, names)) if " (" in hint else 0
    typos = ("typo",) * sum(old != new for old, new in zip(plain, whole))
    programs: dict[str, Value] = {}
    with _collector_paused():
        found = sorted(_programs(reading, qualifiers, aside), key=lambda program: program.cost)
        reading.forget()
    for program in found:
        programs.setdefault(program.code, program.assuming(*typos))
    named = frozenset(value.code for value in reach.variables if not value.assumed).intersection(span) - FUNCTION_WORDS
    is_plain = bool(_PLAIN_COMMENT.match(place.file.text, place.start))
    return Composition(list(programs.values()), span, tuple(filter(reading.is_foreign, span)), named, is_plain)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The search keeps all that it makes, so collecting meanwhile takes a third of the time and frees nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _qualified(reading: Reading, span: Span) -> tuple[Span, set[str]]:
    """The hint without its qualifiers, and their names."""
    found = set()
    for name, qualifier in _QUALIFIERS:
        matches = qualifier.matches(span) if qualifier.could_match(set(span)) else []
        for match in sorted(matches, key=lambda match: len(match["before"] + match["after"])):
            before, after, subject = match["before"], match["after"], match.get("subject", ())
            if name == "in order" and (after or span[-2:] == ("in", "order")):
                continue
            if name == "minds null":
                if len(subject) > 3 or not said_in(subject) or (before and before[-1] not in (",", ";", "but", "and")):
                    continue
                reading.nullable = subject
            if name == "as of":
                moments = (value for value in reading.reach.variables if (value.code,) == subject)
                if not (moment := next((value for value in moments if value.type in MOMENTS), None)):
                    continue
                reading.reach.present = moment
            span = tidied((*before, *(",",) * bool(after and span[-len(after) - 1] == ","), *after))
            found.add(name)
            break
    reading.is_in_place, reading.is_inclusive = "in place" in found, "minds the ends" in found
    return span, found


def _programs(reading: Reading, qualifiers: set[str], aside: int) -> Iterator[Value]:
    span = reading.tokens.span
    reader = reading.readers[()] = Reader(reading, "ignores case" in qualifiers)
    place, own = reading.reach.place, {value.code for value in reading.reach.variables if not value.assumed}
    # A variable that the hint names, and that no other code uses, is meant even if its name is a word of the grammar.
    idle = {name for name in own.intersection(span) & _OPERATORS if place.mentions[name] == 1} - place.read_later
    for words, assumed, needs_a_test in (*unlabelled(reading, span, aside), Unlabelled(span, ())):
        try:
            programs = reader.read("program", words)
        except TooHardError:
            return
        for program in programs:
            is_borne_out = {
                "in place": "changes" in program.assumed,
                "unchanged": "changes" not in program.assumed,
                "in order": "toSet" not in program.code and "groupingBy" not in program.code,
                "minds null": "null" in program.code.lower(),
                "as of": reading.reach.present is not None and reading.reach.present.code in program.uses,
            }
            is_tested = not needs_a_test or _A_TEST.search(program.code)
            missed = ("far-fetched",) * len((reading.pointed_at | idle) - program.uses)
            if (
                is_tested
                and not _uses_null(program.code)
                and all(is_borne_out.get(name, name in program.assumed) for name in qualifiers)
            ):
                yield with_message(program, span).assuming(*assumed, *missed)


def _uses_null(code: str) -> bool:
    """Whether `missing` was read as null, of a value that the same test needs: `a == null && a > 0`."""
    for test in re.split(r"->|\|\||[?;{]|\bif \(", code):
        for name in _IS_NULL.findall(test) if "&&" in test else ():
            others = (part for part in test.split("&&") if f"{name} == null" not in part)
            if any(re.search(rf"(?<![\w.]){name}\b", part) for part in others):
                return True
    return False
