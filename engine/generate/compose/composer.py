"""From a hint at a place to the programs that account for all its words, the likeliest first."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from limner.engine.budget import Budget
from limner.engine.english.encoder import SentenceEncoder
from limner.engine.english.identifiers import VERBS
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.patterns import Rule
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.compose.reader import Reader, Reading, TooHardError, grammar_words
from limner.engine.generate.compose.statements.guards import with_message
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.tokens import Span, tokenise
from limner.engine.snippet.place import Place

_MOST_TOKENS = 32
_SHORTEST_TYPO = 5
# Qualifiers that may stand anywhere and bear on the whole hint.
_QUALIFIERS = {
    name: Rule(f"<before?> [,|;] [and|but] {pattern} [,] <after?>", list)
    for name, pattern in {
        "ignores case": "ignoring_case|ignore_case|ignores_case|case_insensitive|case_insensitively|regardless_of_case"
        "|in_any_case|any_case|case_does_not_matter|whatever_case|ignoring_letter_case|case_ignored",
        "in place": "in_place",
        "unchanged": "without|do_not modifying|changing|mutating|touching|modify|change|mutate|touch|reorder|reordering"
        " [input|original|it|list] [list|array]",
        "in order": "keeping|keep|preserving|preserve|in|in_their [original|same|their|encounter|first_seen|insertion]"
        " order [of_appearance|of_first_appearance]",
    }.items()
}


class Composition(NamedTuple):
    """`unknown` are the words that neither the grammar nor the place has."""

    programs: list[Value]
    tokens: Span
    unknown: tuple[str, ...]
    work: int = 0


@cache
def load_rules() -> None:
    for folder in ("expressions", "conditions", "statements"):
        package = import_module(f"{__package__}.{folder}")
        for module in pkgutil.iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")


def compose(place: Place, hint: str, encoder: SentenceEncoder | None, budget: Budget) -> Composition:
    load_rules()
    reach = Reach(place)
    tokens = tokenise(hint, {value.code for value in reach.variables})
    reading = Reading(reach, tokens, encoder, budget)
    span = tuple(_corrected(reading, token) for token in tokens.span)
    typos = sum(old != new for old, new in zip(tokens.span, span))
    reading.tokens = tokens._replace(span=span)
    unknown = tuple(filter(reading.is_foreign, span))
    try:
        programs = (
            [] if len(span) > _MOST_TOKENS else [found.assuming(*("typo",) * typos) for found in _programs(reading)]
        )
    except TooHardError:
        programs = []
    return Composition(sorted(programs, key=lambda program: program.cost), span, unknown, reading._work)


def _programs(reading: Reading) -> Iterator[Value]:
    span, qualifiers = reading.tokens.span, set[str]()
    for name, qualifier in _QUALIFIERS.items():
        for match in sorted(qualifier.matches(span), key=lambda match: len(match["before"] + match["after"]))[:1]:
            if name != "in order" or (not match["after"] and span[-2:] != ("in", "order")):
                span, qualifiers = match["before"] + match["after"], qualifiers | {name}
    reading.is_in_place = "in place" in qualifiers
    for program in Reader(reading, "ignores case" in qualifiers).read("program", span):
        is_borne_out = {
            "ignores case": "ignores case" in program.assumed,
            "in place": "changes" in program.assumed,
            "unchanged": "changes" not in program.assumed,
            "in order": "toSet" not in program.code and "groupingBy" not in program.code,
        }
        if all(is_borne_out[name] for name in qualifiers):
            yield with_message(program, span)


def _corrected(reading: Reading, token: str) -> str:
    """A word that nothing knows may be one slip away from a word that something does."""
    is_known = token in thesaurus().words or token in VERBS or token in reading.tokens.capitalised
    if len(token) < _SHORTEST_TYPO or not token.islower() or is_known or not reading.is_foreign(token):
        return token
    own = reading.reach.vocabulary
    words = (
        sorted(own)
        + sorted(f"{word}s" for word in own)
        + sorted(word for word in grammar_words() if len(word) >= _SHORTEST_TYPO)
    )
    nearest = process.extractOne(token, words, scorer=OSA.distance, score_cutoff=1)
    is_slip = nearest and nearest[0][0] == token[0] and thesaurus().root(nearest[0]) != thesaurus().root(token)
    return nearest[0] if nearest and is_slip else token
