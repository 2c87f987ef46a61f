"""Logging through the logger that the class has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.flows import flow_in
from limner.engine.generate.compose.code.kinds import is_jdk
from limner.engine.generate.compose.libraries.classes import class_called
from limner.engine.generate.compose.patterns import Readings, Rule, any_of, rule
from limner.engine.generate.compose.phrases import MAKE
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.statements.errors import MESSAGE
from limner.engine.generate.compose.values import PRODUCT, Value, block, statement
from limner.engine.generate.hint.parse import string_literal, unescape
from limner.engine.generate.hint.tokens import Span, is_word, tokenise
from limner.engine.java.types import OBJECT, STRING, UNKNOWN

_JDK_LOGGER = "java.util.logging.Logger"
_WITH_PLACEHOLDERS = ("org.slf4j.Logger", "org.apache.logging.log4j.Logger")
_LOGGERS = (*_WITH_PLACEHOLDERS, _JDK_LOGGER, "org.apache.log4j.Logger", "org.apache.commons.logging.Log")
_FACTORIES = {
    "org.slf4j.Logger": "org.slf4j.LoggerFactory.getLogger",
    "org.apache.logging.log4j.Logger": "org.apache.logging.log4j.LogManager.getLogger",
    "org.apache.commons.logging.Log": "org.apache.commons.logging.LogFactory.getLog",
    _JDK_LOGGER: f"{_JDK_LOGGER}.getLogger",
}
_LEVELS = {
    **{level: level for level in ("trace", "debug", "info", "warn", "error")},
    "warning": "warn",
    "severe": "error",
    "fine": "debug",
    "finest": "trace",
    "informational": "info",
}
_JDK_LEVELS = {"trace": "finest", "debug": "fine", "warn": "warning", "error": "severe"}
_LEVEL = any_of(_LEVELS)
_LOG = "log|logs|log_out"
_JOINTS = word_set(", and with including include plus : along together for")
_FOR_AN_ERROR = word_set("exception error cause throwable failure stack trace stacktrace it its full caught any")
_HOLE = re.compile(r"\$?\{([^{}]*)\}")
_MOST_ITEMS = 5
_LONGEST_REPORT = 8
_NO_REPORT = word_set("and then if when unless or otherwise else")
_AFTER_A_REPORT = word_set(", with including")
_ABOUT = Rule("<report> ,_include|,_including|including|,_with|and_include <rest>", list)
NEEDS = _LOGGERS


@rule(
    "action",
    f"{_LOG} [at|as] [level={_LEVEL}] [level] [message|line] [saying|:|,] <words?>",
    f"{_LOG} <words> [,] at|as|on [level] level={_LEVEL} [level] <rest?>",
    f"level={_LEVEL} [{_LOG}] [about|:] <words?>",
)
def log(reader: Reader, level: str, words: Span, rest: Span = ()) -> Readings:
    logger = next((value for value in reader.variables if value.type.name in _LOGGERS), None)
    said = reader.reading.tokens.span
    is_verb = level in ("warn", "debug", "trace") or "log" in said or (said[:1] == (level,) and '"' in "".join(words))
    if logger is None or not (is_verb or "logs" in reader.reading.tokens.span):
        return
    words = tidied((*words, *(",",) * bool(rest), *rest))
    if words[:1] in (("each",), ("every",)) and not reader.elements:
        for flow in reader.flows(words[1:2]):
            item = flow_in(flow).item
            inner = (item.code, *words[2:])
            for line in filter(None, log(reader.about(item), level, inner)) if not flow_in(flow).stages else ():
                yield statement(block(f"for ({item.type} {item.code} : {flow.code})", line.code), flow.bare(), line)
        return
    if level == "error" and (not words or words[0] == "with") and _error_at_hand(reader):
        words = ("exception", *words)
    if level and not words and not {"if", "when", "unless"}.isdisjoint(reader.reading.tokens.span):
        # The guard around it supplies the message.
        name = _JDK_LEVELS.get(_LEVELS[level], "info") if logger.type.name == _JDK_LOGGER else _LEVELS[level]
        yield statement(f"{logger.code}.{name}({MESSAGE});", logger.bare(), topic=reader.topic)
    for message, items in _said(reader, words):
        errors = [item for item in items if _is_error(reader, item)]
        shown = [item for item in items if item not in errors]
        if len(errors) < 2 and (parts := _parts(reader, message, shown)):
            name = _LEVELS.get(level, "error" if errors else "info")
            values = [part for part in parts if isinstance(part, Value)]
            code = _call(logger, name, parts, errors)
            found = statement(code, logger.bare(), *values, *errors, topic=reader.topic).assuming("set phrase")
            # A variable that the message only mentions is accounted for.
            yield found._replace(uses=found.uses.union(v.code for v in reader.variables if v.code in words))


def _is_error(reader: Reader, value: Value) -> bool:
    return reader.reach.index.extends(value.type, "java.lang.Throwable")


def _error_at_hand(reader: Reader) -> Value | None:
    return next((value for value in reader.variables if _is_error(reader, value)), None)


def _said(reader: Reader, words: Span) -> Iterator[tuple[str | None, list[Value]]]:
    """The message, if the hint has one, and the values to go with it."""
    quoted = [at for at, word in enumerate(words) if word.startswith('"')]
    if len(quoted) == 1:
        before = tuple(word for word in words[: quoted[0]] if word not in ("message", "saying"))
        for items in _listed(reader, (*before, ",", *words[quoted[0] + 1 :])):
            yield unescape(words[quoted[0]][1:-1]), items
    elif words[:1] == ("that",):
        end = next((at for at, word in enumerate(words) if word in _AFTER_A_REPORT), len(words))
        report = words[1:end]
        if 1 < len(report) <= _LONGEST_REPORT and all(map(is_word, report)) and _NO_REPORT.isdisjoint(report):
            yield from ((_sentence(reader, report), items) for items in _listed(reader, words[end:]))
    elif not quoted and (topic := _ABOUT.matches(words)) and "about" in reader.reading.tokens.span:
        report, rest = topic[0]["report"], topic[0]["rest"]
        if len(report) <= _LONGEST_REPORT and all(map(is_word, report)) and _NO_REPORT.isdisjoint(report):
            yield from ((_sentence(reader, report), items) for items in _listed(reader, rest))
    elif not quoted and words and words[0].endswith("ing") and _is_report(reader, words):
        yield " ".join(words).capitalize(), []
    elif not quoted:
        yield from ((None, items) for items in _listed(reader, words) if items)


def _sentence(reader: Reader, words: Span) -> str:
    """A text or a number that the sentence names is shown by its value."""
    shown = {v.code for v in reader.variables if not v.assumed and (is_jdk(v.type) or reader.reach.is_enum(v.type))}
    typed = reader.reading.tokens.capitalised
    sentence = " ".join(f"{{{word}}}" if word in shown else typed.get(word, word) for word in words)
    return sentence[0].upper() + sentence[1:]


def _is_report(reader: Reader, words: Span) -> bool:
    """`starting up`: a few words that name nothing at hand."""
    return len(words) <= 4 and _NO_REPORT.isdisjoint(words) and all(map(reader.reading.is_nameless, words))


def _listed(reader: Reader, words: Span) -> Iterator[list[Value]]:
    """Each value after the first may be a property of the same thing: `the order's id and total`."""
    phrases: list[Span] = [()]
    for word in words:
        phrases[-1:] = [phrases[-1], ()] if word in _JOINTS else [(*phrases[-1], word)]
    items: list[Value] = []
    for phrase in filter(None, phrases):
        owner = items[-1].topic if items else None
        options = [*(reader.members(phrase, owner) if owner else ()), *reader.values(phrase)]
        if _FOR_AN_ERROR.issuperset(phrase) and (error := _error_at_hand(reader)):
            options = [error]
        item = next((found for value in options if value.uses and (found := fit(reader, value, OBJECT))), None)
        if item is None or len(items) == _MOST_ITEMS:
            return
        items += [item] * all(item.code != other.code for other in items)
    yield items


def _parts(reader: Reader, message: str | None, shown: list[Value]) -> list[str | Value]:
    """The line, as texts and values. Empty if the message has a hole that nothing fills."""
    if message is None and len(shown) == 1 and shown[0].type == STRING and {"message", "msg"} & {*shown[0].words}:
        return [shown[0]]
    if message is None and not shown:
        return [f"{reader.reach.place.method_name or 'Initialisation'} failed"]
    parts: list[str | Value] = []
    left = list(shown)
    for at, piece in enumerate(_HOLE.split(message or "")):
        if at % 2 == 0:
            parts.append(piece)
        elif values := [v for v in reader.values(tokenise(piece).span) if v.uses] if piece else left[:1]:
            parts.append(values[0])
            left = [value for value in left if value.code != values[0].code]
        else:
            return []
    for at, value in enumerate(left):
        gap = ", " if at else "" if not message or message.endswith(" ") else " " if message[-1] in ":=" else ": "
        label = f"{gap}{camel_case(value.words) or 'value'}="
        parts[-1:] = [f"{parts[-1]}{label}", value] if isinstance(parts[-1], str) else [parts[-1], label, value]
    return parts


def _call(logger: Value, level: str, parts: Sequence[str | Value], errors: list[Value]) -> str:
    shown = [_readable(part) for part in parts if isinstance(part, Value)]
    if len(parts) == len(shown):
        arguments = [shown[0].code]
    elif logger.type.name in _WITH_PLACEHOLDERS:
        pattern = ""
        for part in parts:
            # A backslash before a placeholder would escape it.
            pattern += part if isinstance(part, str) else "\\" * pattern.endswith("\\") + "{}"
        arguments = [string_literal(pattern), *(value.code for value in shown)]
    else:
        pieces = [string_literal(p) if isinstance(p, str) else _readable(p).within(PRODUCT) for p in parts]
        arguments = [" + ".join(piece for at, piece in enumerate(pieces) if piece != '""' or not at)]
    arguments += [error.code for error in errors]
    if logger.type.name == _JDK_LOGGER:
        level = _JDK_LEVELS.get(level, level)
        if errors:
            level, arguments = "log", [f"java.util.logging.Level.{level.upper()}", *arguments]
    return f"{logger.code}.{level}({', '.join(arguments)});"


def _readable(value: Value) -> Value:
    return Value(f"java.util.Arrays.toString({value.code})", STRING) if value.type.dims else value


@rule("value", f"[{MAKE}] [slf4j|log4j] logger [for] [this|current] [class]")
@rule("value", f"[{MAKE}] [slf4j|log4j] logger for|named_after [class] <words> [class]")
def new_logger(reader: Reader, words: Span = ()) -> Readings:
    if not (owner := class_called(reader, words, UNKNOWN) if words else reader.reach.this.type):
        return
    goal, own = reader.goal.type, f"{owner.name}.class"
    if factory := _FACTORIES.get(goal.name):
        yield Value(f"{factory}({own}{'.getName()' * (goal.name == _JDK_LOGGER)})", goal, words=("logger",))
