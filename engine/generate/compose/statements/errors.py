"""Exceptions by their names, and their messages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from limner.engine.generate.compose.code.kinds import is_jdk
from limner.engine.generate.compose.expressions.arguments import filled, slots_of
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, made, text
from limner.engine.generate.hint.link import by_spelling, kinship, words_in
from limner.engine.generate.hint.parse import string_literal
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.types import STRING, Type

# Stands for a message that the condition's words will supply.
MESSAGE = '"\x01"'
ILLEGAL_ARGUMENT, ILLEGAL_STATE = Type("java.lang.IllegalArgumentException"), Type("java.lang.IllegalStateException")
NO_SUCH_ELEMENT = Type("java.util.NoSuchElementException")
_MOST_COMPARED = 100
_USUAL = (
    *(
        ILLEGAL_ARGUMENT,
        ILLEGAL_STATE,
        NO_SUCH_ELEMENT,
        Type("java.io.IOException"),
        Type("java.io.FileNotFoundException"),
        Type("java.time.format.DateTimeParseException"),
    ),
    *(
        Type(f"java.lang.{name}Exception")
        for name in (
            "UnsupportedOperation",
            "NullPointer",
            "Runtime",
            "IndexOutOfBounds",
            "Security",
            "Arithmetic",
            "NumberFormat",
        )
    ),
)


def with_message(value: Value, words: Span) -> Value:
    spoken = " ".join(word.strip('"') for word in words).replace(" ,", ",").replace(" 's", "'s")
    return value._replace(code=value.code.replace(MESSAGE, string_literal(spoken)))


def exception_classes(reader: Reader, words: Span) -> Iterator[tuple[Type, tuple[str, ...]]]:
    said = tuple({"arg": "argument"}.get(word, word) for token in words if is_word(token) for word in words_in(token))
    if len(words) > 5 or not all(map(is_word, words)):
        return
    core = said[:-1] if said[-1:] in (("exception",), ("error",)) else said
    known = reader.reach.exceptions if core else []
    if len(known) > _MOST_COMPARED:  # as with many jars
        known = [type_ for type_ in known if core[-1][:3] in type_.simple_name.lower()]
    for type_ in (*known, *_USUAL) if core else ():
        own = words_in(type_.simple_name)
        if core == own[:-1] or said == ("".join(word[0] for word in own),):
            yield type_, () if said[-1] == own[-1] or is_jdk(type_) else ("half a name",)
        elif (
            not is_jdk(type_)
            and len(core) > 1
            and (assumed := by_spelling(core, own[:-1]) or _as_tail(core, own)) is not None
        ):
            is_near = any(kinship(own[0], word) in (0, 1) for word in reader.reading.tokens.span)
            yield type_, ("filler",) if is_near else assumed


def _as_tail(core: Span, own: Span) -> tuple[str, ...] | None:
    return ("part of a name",) if own[-len(core) - 1 : -1] == core else None


def new_exception(reader: Reader, type_: Type, message: Value | None, cause: Value | None = None) -> Iterator[Value]:
    for method in reader.reach.constructors(type_):
        takes_cause = any(reader.reach.index.extends(param, "java.lang.Throwable") for param in method.params)
        is_usual = method.params[:1] == (STRING,) and len(method.params) == 1 + takes_cause
        is_message = is_usual and (not method.param_names or method.param_names[0] in ("message", "msg", "reason", "s"))
        if is_usual and takes_cause == bool(cause) and (is_message or message):
            parts = [message or Value(MESSAGE, STRING), *([cause] if cause else [])]
            yield made(f"new {type_.name}({', '.join(part.code for part in parts)})", type_, *parts)
        elif not is_jdk(type_) and not message and not cause and not takes_cause:
            # Its arguments only inform, so the best that the place has will do.
            for values in list(filled(reader, slots_of(method), []))[:1]:
                found = made(f"new {type_.name}({', '.join(value.code for value in values)})", type_, *values)
                yield found.bare().assuming("argument")


def exceptions(reader: Reader, words: Span, usual: Type, cause: Value | None = None) -> Iterator[Value]:
    """`OrderException "empty order"`, or just `an exception`."""
    marks = [at for at, word in enumerate(words) if word.startswith('"') or word in ("with", "saying")]
    name, rest = (words[: marks[0]], words[marks[0] :]) if marks else (words, ())
    if not marks and words[1:2] == (",",) and len(words) > 2:
        return
    name, rest = (
        tuple(word for word in name if word not in (",", ":")),
        tuple(w for w in rest if w not in ("saying", "message", ",", ":")),
    )
    messages: Sequence[Value | None] = [None]
    if rest[-1:] and rest[-1].startswith('"'):
        texts = [value for value in reader.values(rest[rest[0] == "with" :]) if value.type == STRING]
        # A message is prose, so only a marked word in it is a hole.
        is_prose = len(rest) == 1 + (rest[0] == "with") and not {"{", "<"}.intersection(rest[-1])
        messages = [text(rest[-1])] if is_prose else texts[:1]
    elif rest:
        wanted = tuple(word for word in rest[1:] if word != "in")
        mentioned = [value for value in reader.values(wanted) if value.uses][:1]
        messages = [made(f'{MESSAGE} + ": " + {value.within(2)}', STRING, value) for value in mentioned]
    classes = (
        [(usual, ("slightly unusual",))]
        if name in ((), ("exception",), ("error",))
        else exception_classes(reader, name)
    )
    for type_, assumed in classes:
        for message in messages:
            yield from (value.assuming(*assumed) for value in new_exception(reader, type_, message, cause))
