"""Fit a suggestion to the text after the cursor, so that accepting it neither doubles a closer nor deletes anything."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from limner.engine.java.lexer import CLOSERS, LEXEME, OPENERS, is_comment
from limner.engine.java.text import Edit

_STOPS = CLOSERS | {",", ";"}
_OPERAND_START = re.compile(r"""[\w$"'(@~]|!$""")
MOST_LEXEMES_BELOW = 400


def fit_to_rest(suggestion: str, rest: str, below: str = "") -> Edit | None:
    """The edit, with offsets from the cursor, that merges `suggestion` with the `rest` of the line.

    A suggestion runs to the end of the line as if nothing stood there. `below` is the text of the later lines.
    """
    suggestion = suggestion.rstrip()
    written = list(LEXEME.finditer(suggestion))
    existing = [match for match in LEXEME.finditer(rest) if match[0][:2] not in ("//", "/*")]
    if not existing:
        return _insertion(_above(suggestion, written, below))
    if [match[0] for match in written[-len(existing) :]] == [match[0] for match in existing]:
        text = suggestion[: written[-len(existing)].start()]
        return _insertion(text.rstrip() if rest[0].isspace() else text)
    if holds_only_closers(rest) and (edit := _merge(suggestion, existing, rest)):
        return edit
    return _insertion(_before(suggestion, written, existing[0][0])) if existing[0][0] in _STOPS else None


def fit_beginning(suggestion: str, rest: str, below: str) -> Edit | None:
    """The same for a suggestion that stops before the end of its line, and so cannot hold the `rest`."""
    written = list(LEXEME.finditer(suggestion))
    if not _outermost(written) and rest.strip():
        return _insertion(suggestion) if LEXEME.findall(rest)[0] in _STOPS else None
    return fit_to_rest(suggestion, rest, below)


def fit_inside_literal(suggestion: str, rest: str, closing: int) -> Edit | None:
    """The same for a cursor inside a literal, whose closing quote stands at `closing` in the suggestion."""
    inside, quote, outside = suggestion[:closing], suggestion[closing], suggestion[closing + 1 :]
    if not rest.strip():
        return _insertion(suggestion.rstrip())
    if not rest.startswith(quote):
        return None
    edit = fit_to_rest(outside, rest[1:])
    return Edit(0, 1 + edit.end, inside + quote + edit.text) if edit else _insertion(inside)


def holds_only_closers(text: str) -> bool:
    return all(lexeme in CLOSERS or lexeme[:2] in (";", "//", "/*") for lexeme in LEXEME.findall(text))


def code_in(text: str) -> Iterator[re.Match[str]]:
    return (match for match in LEXEME.finditer(text) if not is_comment(match[0]))


def _insertion(text: str) -> Edit | None:
    return Edit(0, 0, text) if text.strip() else None


def _outermost(lexemes: list[re.Match[str]]) -> list[re.Match[str]]:
    """The closers and separators that belong to brackets opened before the cursor."""
    depth, found = 0, []
    for match in lexemes:
        if depth == 0 and match[0] in _STOPS:
            found.append(match)
        depth = max(0, depth + (match[0] in OPENERS) - (match[0] in CLOSERS))
    return found


def _above(suggestion: str, written: list[re.Match[str]], below: str) -> str:
    """The suggestion without what the later lines of its statement already hold."""
    code = (match for match in code_in(below) if match[0] != "\n")
    later = list(islice(code, MOST_LEXEMES_BELOW))
    following = later[0][0] if later else ""
    if following in (")", "]", ",", ";", ".") or (following == "{" and suggestion.endswith("{")):
        return _before(suggestion, written, following)
    theirs = list(takewhile(lambda stop: stop not in (";", "}"), (match[0] for match in _outermost(later))))
    mine = _outermost(written)
    closers = [at for at, match in enumerate(mine) if match[0] in (")", "]")]
    closed_below = sum(stop != "," for stop in theirs)
    if closed_below > len(closers) and suggestion.endswith(";") and _ends_a_call(later):
        return _through_last_opener(suggestion, written) if (closed_below, closers) == (1, []) else ""
    if not (0 < closed_below <= len(closers) and suggestion.endswith((";", "{"))):
        return suggestion
    first_doubled = closers[-closed_below]
    if not _OPERAND_START.match(following):
        return suggestion[: mine[first_doubled].start()].rstrip()
    commas = list(takewhile(lambda match: match[0] == ",", reversed(mine[:first_doubled])))
    arguments_below = 1 + len(list(takewhile(lambda stop: stop == ",", theirs)))
    return suggestion[: commas[arguments_below - 1].end()] if arguments_below <= len(commas) else ""


def _ends_a_call(later: list[re.Match[str]]) -> bool:
    """Whether the first closer of a bracket above is a call's, and not that of a `for` or `try`."""
    closer = next(match for match in _outermost(later) if match[0] != ",")
    return any(match[0] in (";", ".", ")") for match in later[later.index(closer) + 1 :][:1])


def _through_last_opener(suggestion: str, written: list[re.Match[str]]) -> str:
    """The suggestion up to the arguments of its last call. Nothing if it has none."""
    depth, end = 0, 0
    for match in written:
        end = match.end() if depth == 0 and match[0] == "(" else end
        depth += (match[0] in OPENERS) - (match[0] in CLOSERS)
    return suggestion[:end]


def _before(suggestion: str, written: list[re.Match[str]], following: str) -> str:
    """The suggestion up to where the existing text, which starts with `following`, takes over."""
    if following == "{":
        return suggestion[:-1].rstrip()
    passed = {",": (), "}": (",", ";")}.get(following, (",",))
    stop = next((match for match in _outermost(written) if match[0] not in passed), None)
    return suggestion[: stop.start()].rstrip() if stop else suggestion


def _merge(suggestion: str, existing: list[re.Match[str]], rest: str) -> Edit | None:
    """Replace the existing closers by a text that holds them all in order, each with the space before it."""
    stops = [match for match in _outermost(list(LEXEME.finditer(suggestion))) if match[0] != ","]
    if [match[0] for match in stops[: len(existing)]] != [match[0] for match in existing]:
        return None
    text, done, kept = "", 0, 0
    for mine, theirs in zip(stops, existing):
        text += suggestion[done : mine.start()].rstrip() + rest[kept : theirs.end()]
        done, kept = mine.end(), theirs.end()
    text += suggestion[done:]
    return Edit(0, kept, text) if text != rest[:kept] else None
