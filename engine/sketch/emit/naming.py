"""Names for new variables, and how well a name suits a parameter."""

from __future__ import annotations

from collections.abc import Container
from functools import lru_cache
from itertools import count

from limner.engine.english.stems import keywords_of, stem
from limner.engine.english.words import split_words
from limner.engine.java.generics import upper
from limner.engine.java.lexer import RESERVED
from limner.engine.java.types import CONSTRUCTOR, Type
from limner.engine.sketch.program import Expr, Invoke, Text

_BY_TYPE = {
    "String": "text",
    "StringBuilder": "builder",
    "Class": "type",
    "Object": "value",
    "Optional": "found",
    "BigDecimal": "number",
    "BigInteger": "number",
    "LocalDateTime": "dateTime",
    "ZoneId": "zone",
    "byte[]": "bytes",
    "char[]": "chars",
    "char": "letter",
    "String[]": "parts",
}
_VERBS = frozenset(["get", "read", "to", "as", "new", "create", "next", "open", "find", "load", "list", "prepare"])
_NOUNS = frozenset(
    {"size", "length", "count", "sum", "min", "max", "average", "lines", "keys", "values", "now", "group"}
)
_VAGUE = frozenset({"string", "instance", "array", "list", "all", "stream", "case", "value", "by"})

# Words that name the same role. Roles in `_OPPOSED` are seldom played by one value.
_ROLES = {
    "subject": "text s str string input line content sentence message body csv raw phrase haystack",
    "source": "source src from origin original input in old",
    "target": "target destination dest dst to into out output new",
    "start": "start begin from first since low lower min minimum lo earlier",
    "end": "end to until last high upper max maximum hi later limit",
    "key": "key name id property",
    "value": "value val item element",
    "sought": "target search needle find old part substring sub word term query keyword wanted",
    "replacement": "replacement new with substitute",
    "separator": "separator delimiter sep delim glue joiner",
    "pattern": "pattern regex regexp format expression glob",
    "amount": "count n times size length width amount number num limit k",
    "scale": "scale places decimals digits precision",
    "position": "index position pos i offset",
    "file": "file path filename",
    "folder": "dir directory folder root parent base",
    "fallback": "default fallback def otherwise",
    "padding": "pad padding fill filler",
}
_OPPOSED = (
    ("source", "target"),
    ("start", "end"),
    ("key", "value"),
    ("sought", "replacement"),
    ("file", "folder"),
    ("file", "subject"),
)
_ROLE_WORDS = {role: frozenset(map(stem, words.split())) for role, words in _ROLES.items()}


@lru_cache(maxsize=4096)
def words_of_name(name: str) -> frozenset[str]:
    """Unlike a hint's keywords, these keep `to`, `from` and `in`."""
    return frozenset(map(stem, split_words(name)))


@lru_cache(maxsize=4096)
def roles_of(words: frozenset[str]) -> frozenset[str]:
    return frozenset(role for role, members in _ROLE_WORDS.items() if members & words)


def affinity(parameter: str, words: frozenset[str]) -> float:
    """From 1, for a value named as the parameter is, to -1, for one named as its opposite."""
    own = words_of_name(parameter)
    mine, theirs = roles_of(own), roles_of(words)
    if own == words:
        return 1.0
    for pair in _OPPOSED:
        sides = mine.intersection(pair), theirs.intersection(pair)
        if all(sides) and sides[0].isdisjoint(sides[1]):
            return -1.0
    return 0.9 if own & words else 0.7 if mine & theirs else 0.0


def name_for(value: Expr, type_: Type | None = None) -> str:
    """What a person would call the variable that holds a value."""
    while isinstance(value, Text) and len(value.parts) == 1 and isinstance(value.parts[0], Invoke):
        value = value.parts[0]
    type_ = upper(type_ or value.type)
    if isinstance(value, Invoke) and value.name != CONSTRUCTOR:
        verb, *rest = split_words(value.name) or [""]
        noun = [word for word in rest if word not in _VAGUE and word not in RESERVED and word.isalpha()]
        if type_.name == "boolean" and value.name not in RESERVED:
            return value.name
        if verb in _VERBS and noun and keywords_of(noun[-1]):
            return noun[-1]
        if verb in _NOUNS and not rest:
            return verb
    return name_for_type(type_)


def name_for_type(type_: Type) -> str:
    spelled = type_.simple_name + "[]" * type_.dims
    if spelled in _BY_TYPE:
        return _BY_TYPE[spelled]
    if spelled.endswith(("InputStream", "OutputStream")):
        return "in" if spelled.endswith("InputStream") else "out"
    last = next((word for word in reversed(split_words(type_.simple_name)) if word.isalpha()), "")
    if type_.dims:
        return "values"
    return "result" if len(last) < 3 or last in RESERVED or last == "integer" else last


def unused_name(wish: str, taken: Container[str], *others: str) -> str:
    numbered = (f"{wish}{number}" for number in count(2))
    free = (
        name for names in ((wish, *others), numbered) for name in names if name not in taken and name not in RESERVED
    )
    return next(free)
