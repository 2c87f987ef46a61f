"""What the Latent Predictor Network is told about a method, and how that becomes words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from limner.engine.decoding.lpn.lexicon import Word
from limner.engine.english.words import split_words

# The first two are singular: their predictors copy them whole. Each of the others has a pointer.
FIELD_NAMES = ("name", "return type", "parts of both", "parameters", "Javadoc", "class fields")
NAME, RETURNS, PARTS, PARAMETERS, DOC, FIELDS = range(len(FIELD_NAMES))
MOST_FIELDS = 7
_MOST_PARAMETERS = 10
_MOST_DOC_WORDS = 28
_LONGEST_WORD = 200
# Marks. Those of a variable's name run from `_VARIABLE` to 19.
_RETURNED_TYPE, _VARIABLE, _NAMES_VARIABLE, _QUOTED, _NUMBER, _PROPERTY = 1, 2, 20, 21, 22, 23

_TYPE_WORD = re.compile(r"[\w$]+(?:\.[\w$]+)*|\[]|\.\.\.")
_DOC_WORD = re.compile(r'"((?:\\.|[^"\\])*)"|[\w$]+(?:[-.][\w$]+)*')
_AFTER_VERB = re.compile(r"[a-z]+([A-Z])(.*)")
_FILLER = frozenset({"a", "an", "the"})
_SCOPE_PREFIXES = ("m", "f", "my", "the", "is")


class Fields(NamedTuple):
    """Types are written as in source, with simple names. A variable is its type, a space and its name: `Path file`.

    `returns` is empty for a constructor. `doc` is the Javadoc's summary, or a hint.
    """

    name: str = ""
    returns: str = "void"
    parameters: Sequence[str] = ()
    doc: str = ""
    fields: Sequence[str] = ()


def words_of(method: Fields) -> list[Word]:
    """Never empty. Marks tell the network which names resemble each other, which letters alone teach only slowly."""
    words = [Word(method.name, NAME)] if method.name else []
    words.append(Word("".join(method.returns.split()) or "new", RETURNS))
    if after_verb := _AFTER_VERB.fullmatch(method.name):
        words += [Word(part, PARTS) for part in split_words(method.name)[:5]]
        words.append(Word(after_verb[1].lower() + after_verb[2], PARTS, _PROPERTY))
    if len(returned := _TYPE_WORD.findall(method.returns)) > 1:
        words += [Word(part, PARTS, _RETURNED_TYPE) for part in returned[:4]]

    parameters = [split_variable(variable) for variable in method.parameters[:_MOST_PARAMETERS]]
    fields = [split_variable(variable) for variable in likeliest_fields(method)]
    for type_, name in parameters:
        words += [Word(part, PARAMETERS) for part in _TYPE_WORD.findall(type_)[:4]]
        words.append(Word(name, PARAMETERS, _mark(method, type_, name, fields)))
    words += _doc_words(method.doc, {name for _, name in (*parameters, *fields)})
    for type_, name in fields:
        words += [
            Word(part, FIELDS) for place, part in enumerate(_TYPE_WORD.findall(type_)) if not place or part == "[]"
        ]
        words.append(Word(name, FIELDS, _mark(method, type_, name, parameters)))
    return [word for word in words if 0 < len(word.text) <= _LONGEST_WORD] or [Word("void", RETURNS)]


def likeliest_fields(method: Fields) -> list[str]:
    """The few fields of the class that the method most likely uses, the likeliest first."""
    parameters = [split_variable(variable) for variable in method.parameters]
    named, documented = set(_words(method.name)), set(split_words(method.doc))

    def relevance(variable: str) -> float:
        type_, name = split_variable(variable)
        words = set(_words(name))
        return (
            3 * _overlap(method.name, name)
            + (3 * len(words & named) + 2 * len(words & documented)) / max(1, len(words))
            + 2 * _kinship(type_, name, parameters)
            + 2 * (type_ == method.returns)
            + ("<" in type_ or "[" in type_)
            - 2 * name.isupper()
        )

    return sorted(method.fields, key=relevance, reverse=True)[:MOST_FIELDS]


def _doc_words(doc: str, variables: set[str]) -> list[Word]:
    words = []
    for match in _DOC_WORD.finditer(doc):
        text = match[0]
        if match[1] is not None:
            words.append(Word(match[1], DOC, _QUOTED))
        elif text in variables:
            words.append(Word(text, DOC, _NAMES_VARIABLE))
        elif text.lower() not in _FILLER:
            words.append(Word(text, DOC, _NUMBER if text[0].isdigit() else 0))
    return words[:_MOST_DOC_WORDS]


def _mark(method: Fields, type_: str, name: str, others: Sequence[tuple[str, str]]) -> int:
    return _VARIABLE + 6 * _overlap(method.name, name) + 2 * _kinship(type_, name, others) + (type_ == method.returns)


def _overlap(method: str, variable: str) -> int:
    """2 when the variable is the property that the method's name speaks of, 1 when they share a word."""
    whole, words = _words(method), _words(variable)
    if len(words) > 1 and words[0] in _SCOPE_PREFIXES:
        words = words[1:]
    return 2 if words and words in (whole, whole[1:]) else int(not set(whole).isdisjoint(words))


def _kinship(type_: str, name: str, others: Sequence[tuple[str, str]]) -> int:
    """2 when one of `others` has the same name, 1 when one has the same type."""
    if any(_words(name) == _words(other) for _, other in others):
        return 2
    return int(any(type_ == other for other, _ in others))


@lru_cache(1 << 14)
def _words(name: str) -> tuple[str, ...]:
    return tuple(split_words(name))


def split_variable(variable: str) -> tuple[str, str]:
    type_, _, name = variable.strip().rpartition(" ")
    return type_, name
