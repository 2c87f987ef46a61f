"""A hint in plainer words: without chatter, slips of the hand, and the many ways to say one thing."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from limner.engine.english.identifiers import FUNCTION_WORDS, VERBS
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.patterns import Rule
from limner.engine.generate.compose.reader import Reading, grammar_words
from limner.engine.generate.hint.link import singular
from limner.engine.generate.hint.tokens import Span

_SHORTEST_TYPO = 5
_SHORTEST_MISSPELLING = 7
_LONGEST_ABBREVIATION = 4
_MARKS = frozenset({",", ";", ":", "->"})


@cache
def _paraphrases() -> list[tuple[Rule, list[str]]]:
    """`^` and `$` tie a pattern to an end of the hint."""
    rules = []
    for pattern, plain in thesaurus().paraphrases.items():
        head, tail = "" if pattern[0] == "^" else "<before?>", "" if pattern[-1] == "$" else "<after?>"
        rules.append((Rule(f"{head} {pattern.strip('^$')} {tail}", list), ["<before>", *plain.split(), "<after>"]))
    return rules


def plainly(span: Span, names: Container[str]) -> Span:
    """`names` are the variables at hand, which are never reworded."""
    span = tidied(span)
    for pattern, plain in _paraphrases():
        matches = pattern.matches(span) if pattern.could_match(set(span)) else []
        options = (tuple(token for word in plain for token in _filled(word, match)) for match in matches)
        named = {token for token in span if token in names and token not in FUNCTION_WORDS}
        span = min((option for option in options if option and named <= set(option)), key=len, default=span)
    return tidied(span)


def _filled(word: str, match: dict[str, Span]) -> Span:
    return match.get(word[1:-1], ()) if re.fullmatch(r"<\w+>", word) else (word,)


def tidied(span: Span) -> Span:
    """One mark where several meet, and none at an end."""
    kept: list[str] = []
    for token in span:
        if token not in _MARKS or (kept and kept[-1] not in _MARKS):
            kept.append(token)
        elif kept and kept[-1] == ",":
            kept[-1] = token
    return tuple(kept[:-1] if kept and kept[-1] in _MARKS else kept)


def corrected(reading: Reading, token: str) -> str:
    """A word that nothing knows may be short for one that something does, or one slip away from it."""
    is_known = token in thesaurus().words or token in VERBS or token in reading.tokens.capitalised
    if not token.islower() or is_known or not reading.is_foreign(token):
        return token
    own, short = sorted(reading.reach.vocabulary), singular(token)
    if 3 <= len(short) <= _LONGEST_ABBREVIATION:
        meant = {singular(word) for word in own if _abbreviates(short, singular(word))}
        if len(meant) == 1:
            return meant.pop() + "s" * (short != token)
    words = [*own, *(f"{word}s" for word in own), *sorted(w for w in grammar_words() if len(w) >= _SHORTEST_TYPO)]
    nearest = len(token) >= _SHORTEST_TYPO and process.extractOne(token, words, scorer=OSA.distance, score_cutoff=1)
    if not nearest or reading.linker.is_english(token):
        return token
    if nearest[0][0] != token[0] or (token[-1] in "sd" and token[:-1] == nearest[0][:-1]):
        return token
    # One other letter in a short word mostly makes another word: `loyal`, `local`.
    if len(token) == len(nearest[0]) < _SHORTEST_MISSPELLING and sorted(token) != sorted(nearest[0]):
        return token
    return nearest[0] if thesaurus().root(nearest[0]) != thesaurus().root(token) else token


def _abbreviates(short: str, word: str) -> bool:
    """`prio`, or `appt` with its vowels left out."""
    has_no_vowels = not re.search("[aeiouy]", short[1:])
    return len(word) >= len(short) + 3 and bool(re.match(".*".join(short) if has_no_vowels else short, word))
