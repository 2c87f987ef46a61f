"""What an unknown library's object holds under a key: a row's column, an option, an attribute, a setting."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.identifiers import FUNCTION_WORDS, word_set
from limner.engine.generate.compose.code.fitting import fit, plain
from limner.engine.generate.compose.code.kinds import DOUBLE, DURATION, LONG, is_boolean
from limner.engine.generate.compose.libraries.signatures import is_unknown_library, wrapped
from limner.engine.generate.compose.patterns import Readings, Rule, any_of, rule
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.text.conversions import parse_as
from limner.engine.generate.compose.values import Value, negated, statement, text
from limner.engine.generate.hint.link import words_in
from limner.engine.generate.hint.parse import string_literal
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.generics import components, unbox
from limner.engine.java.types import BOOLEAN, INT, STRING, Method, Type

_NOUNS = word_set("column option flag attribute field property key setting header parameter entry path value")
_NOUN = any_of(sorted(_NOUNS))
_TYPES = {"text": STRING, "string": STRING, "int": INT, "integer": INT, "long": LONG, "double": DOUBLE}
_TYPES |= {"boolean": BOOLEAN, "duration": DURATION}
_KIND = f"kind={any_of(_TYPES)}"
_KEYS = [
    Rule(f"[its|optional] {each}", list) for each in (f"<key> [noun={_NOUN}]", f"noun={_NOUN} [called|named] <key>")
]
_SPELLED = {"attribute": "attr", "flag": "option", "parameter": "param"}
_MISSING = "if|when [it] [is] missing|absent|not_there|not_present|not_set|not_given"
_LOOKING_UP = word_set("get opt value or default")
_ASKING = word_set("has contains is set mapped key path")


@per_reader
def _holders(reader: Reader) -> list[Value]:
    return [value for value in reader.subjects if is_unknown_library(reader, value.type)]


def _keys(reader: Reader, words: Span) -> Iterator[tuple[Value, str]]:
    """With the noun beside it, as a method would spell that. A bare word needs the noun: any word could be a key."""
    for match in (match for pattern in _KEYS for match in pattern.matches(words) if len(match["key"]) == 1):
        key, noun = match["key"][0], "".join(match["noun"])
        held = [value for value in reader.variables if value.code == key]
        if key.startswith('"'):
            yield text(key), _SPELLED.get(noun, noun)
        elif noun not in ("", "value") and is_word(key) and key not in FUNCTION_WORDS:
            spelled = reader.reading.tokens.capitalised.get(key, key)
            found = held[0] if held else text(string_literal(spelled)).assuming("unusual")
            yield from [(found, _SPELLED.get(noun, noun))] * (found.type == STRING)


def _by_key(reader: Reader, holder: Value, count: int, noun: str, words: frozenset[str]) -> list[Method]:
    """The methods that take a key and `count` more, and whose names add nothing. Those that say the noun come first."""
    keyed = (m for m in reader.reach.methods(holder.type) if len(m.params) == 1 + count and m.params[0] == STRING)
    plain_ones = [
        method
        for method in keyed
        if method.needs_receiver and set(words_in(method.name)) <= {*words, noun, *_type_words(method.returns)}
    ]
    return sorted(plain_ones, key=lambda m: (noun not in words_in(m.name), m.name.startswith("opt"), len(m.name)))


def _type_words(type_: Type) -> list[str]:
    return [word for part in components(type_) for word in words_in(part.simple_name)]


def _read(reader: Reader, holder: Value, words: Span, kind: str, default: Value | None) -> Readings:
    wanted: Type = _TYPES.get(kind) or (default.type if default and not reader.goal.type.is_known else reader.goal.type)
    wanted = unbox(wanted) if wanted.is_known and (kind or reader.goal.kind != "none") else STRING
    for key, noun in _keys(reader, words):
        methods = _by_key(reader, holder, bool(default), noun, _LOOKING_UP)
        exact = [method for method in methods if unbox(method.returns) == wanted]
        for method in (exact or [method for method in methods if method.returns == STRING])[:1]:
            given = default and fit(reader, default, method.params[1])
            if default and not given and default.constant is not None and method.params[1] == STRING:
                given = text(string_literal(default.code))
            if bool(given) == bool(default):
                parts, called = [key, *filter(None, [given])], words_in(str(key.constant or "value")) or ("value",)
                code = f"{method.name}({', '.join(part.code for part in parts)})"
                found = holder.call(code, method.returns, *parts, words=called)
                yield found if exact else parse_as(reader, found, wanted)


_VALUE_PATTERNS = (
    f"[value_of|text_of] <words> OWNER [,] [as] [{_KIND}]",
    f"{_KIND} [value] [at|of|under|for] <words> OWNER",
    f"[value_of] <words> OWNER [,] [as] [{_KIND}] [,] [or] <default:value> {_MISSING}",
    f"[value_of] <words> OWNER [,] [as] [{_KIND}] , <default:value> by default",
    f"[value_of] <words> OWNER [,] [as] [{_KIND}] [,] or|default|defaulting_to|default_to|with_default|defaults_to"
    "|falling_back_to <default:value>",
)


@rule("value", *(each.replace("OWNER", owner) for each in _VALUE_PATTERNS for owner in ("", "of|from|in|on <owner>")))
def held(reader: Reader, words: Span, owner: Span = (), kind: str = "", default: Value | None = None) -> Readings:
    is_bare = len(words) == 1 and not (kind or default or owner) and words != reader.reading.tokens.span[1:]
    if len(words) <= 3 and not is_bare and next(_keys(reader, words), None):
        owners = [each for value in reader.values(owner) for each in (value, *wrapped(reader, value))]
        for holder in owners if owner else _holders(reader):
            if is_unknown_library(reader, holder.type):
                yield from _read(reader, holder, words, kind, default)


@rule("step", f"get|read|extract|take|return|pull_out|pull <words> [as] [{_KIND}]")
@rule("member", f"<words> [as] [{_KIND}]")
def held_by_it(reader: Reader, subject: Value, words: Span, kind: str) -> Readings:
    if len(words) <= 3 and is_unknown_library(reader, subject.type):
        yield from _read(reader, subject, words, kind, None)


@rule("test", "[does] [denied=not] has|have|contain~|define~ [denial=no] <words>")
def has_key(reader: Reader, subject: Value, words: Span, denied: str, denial: str) -> Readings:
    for key, noun in _keys(reader, words) if is_unknown_library(reader, subject.type) else ():
        for method in [m for m in _by_key(reader, subject, 0, noun, _ASKING) if is_boolean(m.returns)][:1]:
            found = subject.call(f"{method.name}({key.code})", BOOLEAN, key)
            yield negated(found) if denied or denial else found


@rule(
    "condition", "[was|is] <words> [is|was] [denied=not] given|passed|set|present|specified|defined|configured [at_all]"
)
def is_given(reader: Reader, words: Span, denied: str) -> Readings:
    for holder in _holders(reader):
        yield from has_key(reader, holder, words, denied, "")


@rule(
    "action",
    "put|add|store|set <value:value> in|into|on|to <holder:value> under|as|at <words>",
    "set <words> of|on|in <holder:value> to <value:value>",
    "set <holder:value> 's <words> to <value:value>",
    "set|put <words> to|= <value:value> in|on <holder:value>",
)
def stored(reader: Reader, value: Value, holder: Value, words: Span) -> Readings:
    for key, noun in _keys(reader, words) if is_unknown_library(reader, holder.type) else ():
        methods = _by_key(reader, holder, 1, noun, word_set("put set"))
        whole = plain(reader, value)
        for method in [m for m in methods if reader.reach.index.assignable(whole.type, m.params[1])][:1]:
            code = f"{holder.code}.{method.name}({key.code}, {whole.code});"
            yield statement(code, holder, key, whole, topic=holder.bare()).assuming("changes")
