"""What a test claims of a call: what it returns, that it throws or does not, and that it ends in time."""

from __future__ import annotations

from collections.abc import Iterator

from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.comparisons import compared
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import DURATION
from limner.engine.generate.compose.patterns import Readings, Rule, rule
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.errors import exception_classes
from limner.engine.generate.compose.testing.assertions import equality
from limner.engine.generate.compose.testing.claims import holding
from limner.engine.generate.compose.testing.frameworks import ASSERTJ, JUNIT_4, JUPITER, library_of
from limner.engine.generate.compose.values import PRIMARY, Value, block, negated, statement
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING, Type

_THROWS = (
    "throw|throws|raise|raises|fail_with|fails_with|to_throw|is_rejected_with|be_rejected_with|results_in|result_in"
    "|give|gives|cause|causes"
)
_WITH_MESSAGE = (
    "[,] [and|with|whose] message|saying [is|of|says] [part=containing|contains|that_contains|mentioning|mentions]"
)
_AGAIN = Rule("<deed> again|1_second_time|for_1_second_time|once_more", list)
_ANY_ERROR = Type("java.lang.Exception")
NEEDS = JUPITER, JUNIT_4, ASSERTJ


def _deeds(reader: Reader, words: Span, *, as_values: bool = False) -> Iterator[Value]:
    """`calling cancel on the order`, `withdrawing 500`."""
    words = tidied(words[1:] if words[0] in ("calling", "invoking", "we", "i", "call") and words[1:] else words)
    for match in _AGAIN.matches(words)[:1]:
        # The first time stands above, or else the hint asks for more than one call.
        above = reader.reach.place.file.text[: reader.reach.place.start]
        yield from (deed for deed in _deeds(reader, match["deed"]) if deed.code in above)
        return
    if words[1:2] == ("'s",) and words[2:]:  # `order.cancel(reason)`
        for owner in reader.values(words[:1]) if len(words) == 3 and not as_values else ():
            if any(method.name == words[2] and not method.params for method in reader.reach.methods(owner.type)):
                yield statement(f"{owner.code}.{words[2]}();", owner)
        yield from _deeds(reader, (words[2], words[0], *words[3:]), as_values=as_values)
    root = thesaurus().root(words[0]) if words and words[0].endswith("ing") else ""
    for wording in (words, *((stem, *words[1:]) for stem in (root, f"{root}e") if root)) if words else ():
        yield from () if as_values else (action for action in reader.actions(wording) if not action.jumps)
        calls = (value for value in reader.values(wording) if value.code.endswith(")") and value.binding == PRIMARY)
        yield from (value for value in calls if not value.setup)


def _as_lambda(deed: Value) -> str:
    is_simple = "\n" not in deed.code and " = " not in deed.code
    return f"() -> {deed.code.removesuffix(';')}" if is_simple else block("() ->", deed.code)


@rule("claim", "<words> [does] [denied=not] return~|give~|yield~|produce~ <expected:value>")
def returning(reader: Reader, words: Span, denied: str, expected: Value) -> Readings:
    for actual in _deeds(reader, words, as_values=True):
        if "(" in actual.code and (equal := compared(reader, actual, "==", expected)):
            yield from holding(reader, (negated(equal) if denied else equal)._replace(topic=actual.bare()))


@rule(
    "claim",
    f"<words> {_THROWS} <error>",
    f"<words> {_THROWS} <error> {_WITH_MESSAGE} <message:value>",
    f"<words> throw|throws|fail|fails {_WITH_MESSAGE} <message:value>",
    "<error> [is|be|gets] [thrown|raised] when|from|on|by|for|if <words>",
    f"[it] {_THROWS} <error> when|on|for|if <words>",
)
def throwing(reader: Reader, words: Span, error: Span = (), message: Value | None = None, part: str = "") -> Readings:
    library = library_of(reader)
    classes = exception_classes(reader, error) if error else [(_ANY_ERROR, ())]
    for type_, assumed in classes if not message or message.type == STRING else ():
        for deed in _deeds(reader, words):
            if library == ASSERTJ:
                code = f"{ASSERTJ}.assertThatThrownBy({_as_lambda(deed)})"
                code += f".isInstanceOf({type_.name}.class)" * bool(error)
                code += f".hasMessage{'Containing' * bool(part)}({message.code});" if message else ";"
            else:
                code = f"{library}.assertThrows({type_.name}.class, {_as_lambda(deed)});"
                if message:
                    name = reader.unused_name("thrown", "error")
                    within = f"{library}.assertTrue({name}.getMessage().contains({message.code}));"
                    said = within if part else equality(library, message.code, f"{name}.getMessage()")
                    code = f"{type_.name} {name} = {code}\n{said}"
            yield statement(code, deed, *filter(None, [message])).assuming(*assumed)


@rule(
    "claim",
    "<words> [does] not throw|fail|fails|raise [anything|exception|any_exception]",
    "<words> throws nothing",
    "<words> complete~|succeed~|run~|work~|go~ [through] without throwing|exception|exceptions|error|errors",
)
def not_throwing(reader: Reader, words: Span) -> Readings:
    for deed in _deeds(reader, words):
        if library_of(reader) == ASSERTJ:
            yield statement(f"{ASSERTJ}.assertThatCode({_as_lambda(deed)}).doesNotThrowAnyException();", deed)
        elif library_of(reader) == JUPITER:
            yield statement(f"{JUPITER}.assertDoesNotThrow({_as_lambda(deed)});", deed)


@rule(
    "claim",
    "<words> finish~|complete~|return~|end~|be_done within|in_under|in_less_than|in_at_most <limit:value>",
    "<words> take~ less_than|under|at_most|no_more_than|no_longer_than <limit:value>",
)
def in_time(reader: Reader, words: Span, limit: Value) -> Readings:
    if JUPITER in reader.reach.index and library_of(reader) != JUNIT_4 and (span := fit(reader, limit, DURATION)):
        for deed in _deeds(reader, words):
            yield statement(f"{JUPITER}.assertTimeout({span.code}, {_as_lambda(deed)});", span, deed)
