"""Trying something, and what to do or take when it fails."""

from __future__ import annotations

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import held_by, is_boolean
from limner.engine.generate.compose.expressions.choices import DEFAULT
from limner.engine.generate.compose.failures import says_failure, thrown_by
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import ELSE, IF
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.errors import ILLEGAL_STATE, MESSAGE, exception_classes, exceptions
from limner.engine.generate.compose.values import Value, block, made, statement, variable
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.generics import box
from limner.engine.java.types import NULL, Type

_TRY = "[try|attempt] [to]"
_ON = f"[,|;|and|,_and|,_but|but] {IF}|on|for|catch|catching|upon"
_AROUND_A_NAME = word_set("it that this throws fails with is thrown there we get any")


def _caught(reader: Reader, words: Span, tried: Value) -> Type | None:
    if says_failure(words):
        return thrown_by(reader.reach, tried.code)
    name = tuple(word for word in words if word not in _AROUND_A_NAME)
    return next((type_ for type_, _ in exception_classes(reader, name)), None)


def _try(body: str, kind: Type, error: str, recovery: str) -> str:
    return block("try", body) + block(f" catch ({kind} {error})", recovery)


def _error(reader: Reader, kind: Type, name: str = "e") -> Value:
    return variable(reader.unused_name(name, "error"), kind, ("error",))


@rule(
    "step",
    f"[{DEFAULT}] <other:value> {IF}|for|on|with <failure>",
    f"{_ON} <failure> [,] [just] [{DEFAULT}] <other:value>",
    f"keep|keeping|stay_with <other:value> {IF}|on <failure>",
    "<failure> ->|gives|means|yields|returns|falls_back_to|falls_back_on|becomes <other:value>",
)
def on_failure(reader: Reader, subject: Value, other: Value, failure: Span) -> Readings:
    kind = _caught(reader, failure, subject) if "(" in subject.code else None
    if kind is None or (subject.flow and subject.flow.stages) or held_by(subject.type) or subject.entry:
        return
    if "unknown" in failure and kind.simple_name == "RuntimeException":
        return
    type_ = reader.goal.type if held_by(reader.goal.type) else box(subject.type) if other.type == NULL else subject.type
    tried, fallback = fit(reader, subject, type_), fit(reader, other, type_)
    if tried and fallback:
        name = reader.unused_name("parsed" if "parse" in subject.code else "result", "outcome")
        body = "\n".join((*tried.setup, f"{name} = {tried.code};"))
        attempt = _try(body, kind, _error(reader, kind).code, f"{name} = {fallback.code};")
        found = made(name, type_, tried, fallback, words=subject.words)
        yield found._replace(setup=(f"{type_} {name};", attempt))


@rule("value", "try|attempt [to] <value:value>")
def tried_value(reader: Reader, value: Value) -> Readings:
    yield value if any(line.startswith("try") for line in value.setup) else None


@rule(
    "action",
    f"{_TRY} <tried:action> {_ON} <failure> [,|->|:] <handler>",
    f"{_TRY} <tried:action> ,|;|,_but|,_and <handler> {IF}|on <failure>",
)
def attempt(reader: Reader, tried: Value, failure: Span, handler: Span) -> Readings:
    if kind := _caught(reader, failure, tried):
        error = _error(reader, kind)
        inner = reader.following(statement("", declares=(error,), topic=tried.topic))
        wrapped = tuple(word for word in handler[1:] if word not in ("it", "in", "as", "into"))
        if handler[0] in ("wrap", "rethrow", "throw"):
            thrown = exceptions(reader, wrapped, ILLEGAL_STATE, error)
            actions = [statement(f"throw {new.code};", new) for new in thrown] or inner.actions(handler)
        else:
            actions = inner.actions(handler)
        for action in actions:
            recovery = action.code.replace(MESSAGE, f"{error.code}.getMessage()")
            yield statement(_try(tried.code, kind, error.code, recovery), tried, action)


@rule("action", f"{_TRY} <tried:action> ,|;|and|,_and|,_but wrap~|rethrow~ [any] <failure> in|as|into <words>")
def wrapping(reader: Reader, tried: Value, failure: Span, words: Span) -> Readings:
    yield from attempt(reader, tried, failure, ("wrap", *words))


@rule("action", f"{_TRY} <tried:action> ,|;|and ignore~|swallow~ [any] <failure>")
def ignoring(reader: Reader, tried: Value, failure: Span) -> Readings:
    if (kind := _caught(reader, failure, tried)) and "unknown" not in failure:
        yield statement(_try(tried.code, kind, _error(reader, kind, "ignored").code, "// nothing to undo"), tried)


_WORKS = (
    "if_it_worked|if_that_worked|if_it_works|if_that_works|on_success|if_it_succeeds|if_ok|if_successful"
    "|if_it_went_through"
)


@rule(
    "action",
    f"{_TRY} <tried:action> ,|;|and|:|->|,_and [return~] true [{_WORKS}] ,|;|and|or|,_or [return] false {IF}|on"
    " <failure>",
)
@rule(
    "action",
    f"{_TRY} <tried:action> ,|;|and|:|->|,_and [return~] false {IF}|on <failure> [,|;|and] [{ELSE}] true [{ELSE}"
    f"|{_WORKS}]",
)
@rule("action", "try [to] <tried:action> ,|;|and|,_and return~|report~|say whether|if it|that worked|succeeded")
def whether_it_worked(reader: Reader, tried: Value, failure: Span = ("fails",)) -> Readings:
    if is_boolean(reader.reach.place.return_type) and (kind := _caught(reader, failure, tried)):
        code = _try(f"{tried.code}\nreturn true;", kind, _error(reader, kind).code, "return false;")
        yield statement(code, tried, jumps=True)
