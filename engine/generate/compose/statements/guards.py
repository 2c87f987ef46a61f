"""Throwing, returning and skipping, and statements under a condition."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from limner.engine.generate.compose.code.comparisons import is_absent
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import held_by, is_jdk
from limner.engine.generate.compose.expressions.arguments import filled, slots_of
from limner.engine.generate.compose.expressions.choices import as_one, says_absent, says_failure
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import ELSE, IF, THROW, UNLESS
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.values import Value, block, made, negated, statement, variable
from limner.engine.generate.hint.link import by_spelling, said_in, words_in
from limner.engine.generate.hint.parse import string_literal
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STRING, VOID, Type

# Stands for a message that the condition's words will supply.
MESSAGE = '"\x01"'
_ILLEGAL_ARGUMENT, _ILLEGAL_STATE = Type("java.lang.IllegalArgumentException"), Type("java.lang.IllegalStateException")
_NO_SUCH_ELEMENT = Type("java.util.NoSuchElementException")
_USUAL = (
    *(
        _ILLEGAL_ARGUMENT,
        _ILLEGAL_STATE,
        _NO_SUCH_ELEMENT,
        Type("java.io.IOException"),
        Type("java.io.FileNotFoundException"),
    ),
    *(
        Type(f"java.lang.{name}Exception")
        for name in ("UnsupportedOperation", "NullPointer", "Runtime", "IndexOutOfBounds", "Security", "Arithmetic")
    ),
)
_MUST = "must|should|has_to|have_to|needs_to|need_to|shall"
_ENSURE = "ensure|ensures|require|requires|make_sure|validate|verify|check|assert|guard|insist"


def with_message(value: Value, words: Span) -> Value:
    spoken = " ".join(word.strip('"') for word in words).replace(" ,", ",").replace(" 's", "'s")
    return value._replace(code=value.code.replace(MESSAGE, string_literal(spoken)))


def exception_classes(reader: Reader, words: Span) -> Iterator[tuple[Type, tuple[str, ...]]]:
    said = tuple({"arg": "argument"}.get(word, word) for word in said_in(words))
    core = said[:-1] if said[-1:] in (("exception",), ("error",)) else said
    for type_ in (*reader.reach.exceptions, *_USUAL) if core else ():
        own = words_in(type_.simple_name)
        if core == own[:-1] or said == ("".join(word[0] for word in own),):
            yield type_, () if said[-1] == own[-1] or is_jdk(type_) else ("half a name",)
        elif (
            not is_jdk(type_)
            and len(core) > 1
            and (assumed := by_spelling(core, own[:-1]) or _as_tail(core, own)) is not None
        ):
            yield type_, assumed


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
            for values in filled(reader, slots_of(method), []):
                yield made(f"new {type_.name}({', '.join(value.code for value in values)})", type_, *values).assuming(
                    "slightly unusual"
                )


def exceptions(reader: Reader, words: Span, usual: Type, cause: Value | None = None) -> Iterator[Value]:
    """`OrderException "empty order"`, or just `an exception`."""
    marks = [at for at, word in enumerate(words) if word.startswith('"') or word in ("with", "saying")]
    name, rest = (words[: marks[0]], words[marks[0] :]) if marks else (words, ())
    name, rest = (
        tuple(word for word in name if word not in (",", ":")),
        tuple(w for w in rest if w not in ("saying", "message", ",", ":")),
    )
    messages: Sequence[Value | None] = [None]
    if rest[-1:] and rest[-1].startswith('"'):
        messages = [value for value in reader.values(rest[rest[0] == "with" :]) if value.type == STRING][:1]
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


@rule("action", f"verb={THROW} [with] [it] <words?>", "<words>")
def throw(reader: Reader, words: Span, verb: str = "") -> Readings:
    if verb or (not words[0].startswith('"') and words[0] != "with"):
        for error in exceptions(reader, words, _ILLEGAL_ARGUMENT):
            yield statement(f"throw {error.code};", error, jumps=True)


@rule(
    "step",
    f"or|else|otherwise|or_else {THROW} <words?>",
    "or|else|otherwise|or_else <words>",
    f"[or|and] {THROW}|throwing|failing <words?> {IF}|on <absent>",
)
@rule("step", f"[or] <words> {IF} <absent>", f"{IF} <absent> [,] {THROW} <words?>")
def or_throw(reader: Reader, subject: Value, words: Span, absent: Span = ()) -> Readings:
    subject = as_one(subject)
    if (absent and not says_absent(reader, absent, subject)) or (
        words[:1] and words[0].startswith('"') and "throw" not in reader.reading.tokens.span
    ):
        return
    held = held_by(subject.type)
    if not held and is_absent(subject):
        subject, held = (
            made(f"java.util.Optional.ofNullable({subject.code})", subject.type, subject, words=subject.words),
            subject.type,
        )
    for error in exceptions(reader, words, _NO_SUCH_ELEMENT) if held else ():
        assert held is not None
        error = with_message(error, ("no", "such", *subject.words))
        yield subject.call(f"orElseThrow(() -> {error.code})", held, error)


@rule(
    "action",
    "return|give_back|answer <value:value> [early|right_away|immediately|straight_away]",
    "bail|bail_out|exit|stop with <value:value>",
)
def give_back(reader: Reader, value: Value) -> Readings:
    wanted = reader.reach.place.return_type
    if wanted != VOID and wanted.is_known and (fitted := fit(reader, value, wanted)):
        yield statement(f"return {fitted.code};", fitted, jumps=True).assuming("slightly unusual")


@rule(
    "action",
    "word=return|bail|bail_out|exit|stop|abort|quit|leave|done|give_up|early_return|early_exit"
    " [early|here|right_away|immediately]",
)
@rule(
    "action",
    "word=nothing_to_do|do_nothing|no_op|noop|skip|ignore|continue|move_on|next|skip_ahead"
    " [it|them|this|this_one|rest]",
)
@rule("action", "word=break|stop_looping|stop_loop|break_out|exit_loop|stop_searching|stop_looking [of_loop]")
def leave(reader: Reader, word: str) -> Readings:
    place = reader.reach.place
    if place.in_loop or reader.elements:
        if word in ("skip", "ignore", "continue", "move on", "next", "skip ahead", "do nothing", "nothing to do"):
            yield statement("continue;", jumps=True)
            return
        if word.startswith(("break", "stop", "exit loop")):
            yield statement("break;", jumps=True)
            return
    if place.return_type == VOID and not word.startswith(("break", "continue", "next")) and "loop" not in word:
        yield statement("return;", jumps=True)


def guarded(condition: Value, then: Value, words: Span, otherwise: Value | None = None) -> Value:
    code = block(f"if ({condition.code})", with_message(then, words).code)
    if otherwise:
        is_chain = otherwise.code.startswith("if (") and otherwise.code.endswith("}")
        code += (
            f" else {otherwise.code}"
            if is_chain
            else block(" else", with_message(otherwise, ("expected", *words)).code)
        )
    parts = (then, otherwise) if otherwise else (then,)
    return statement(
        code, condition, *parts, jumps=bool(otherwise and then.jumps and otherwise.jumps), topic=then.topic
    )


def _about(reader: Reader, action: Value) -> Reader:
    return reader.following(action._replace(declares=())) if action.topic else reader


@rule("action", f"<then:action> [,] [but] {IF} <words>", f"<then:action> [,] denied={UNLESS} <words>")
def action_if(reader: Reader, then: Value, words: Span, denied: str = "") -> Readings:
    for condition in _about(reader, then).conditions(words):
        yield guarded(negated(condition), then, ("expected", *words)) if denied else guarded(condition, then, words)


@rule(
    "action",
    f"{IF}|on <words> [,|then|,_then|:|->] <then:action>",
    f"denied={UNLESS} <words> [,] <then:action>",
    "<words> ->|:|means|? <then:action>",
)
def if_action(reader: Reader, words: Span, then: Value, denied: str = "") -> Readings:
    yield from action_if(reader, then, words, denied)


@rule("action", "<then:action> for|on|at|with <words>")
def jump_for(reader: Reader, then: Value, words: Span) -> Readings:
    if then.jumps:
        yield from (found and found.assuming("slightly unusual") for found in action_if(reader, then, words))


@rule(
    "action",
    "verb=skip|ignore|reject|refuse|disallow|forbid|do_not_allow|do_not_accept|guard_against <words>",
    "verb=reject|refuse <words> with <error>",
)
def refuse(reader: Reader, verb: str, words: Span, error: Span = ()) -> Readings:
    skips = verb in ("skip", "ignore")
    for then in reader.actions((verb,) if skips else ("throw", *error))[:1]:
        for subject in reader.subjects:
            inner = reader.about(subject)
            for test in inner.tests(words, subject.bare()):
                yield guarded(test.after(subject), then, words)


@rule(
    "action",
    f"{IF} <words> [,|then|,_then|:|->] <then> [,|;] {ELSE} [,] <otherwise>",
    f"<then> {IF} <words> [,|;] {ELSE} [,] <otherwise>",
)
def if_else(reader: Reader, words: Span, then: Span, otherwise: Span) -> Readings:
    for one in reader.actions(then):
        others = [*reader.actions(otherwise)]
        # `add it to ready, otherwise to waiting`
        others += [
            v.assuming("slightly unusual")
            for size in range(1, len(then))
            for v in reader.actions(then[:size] + otherwise)
        ]
        for condition in _about(reader, one).conditions(words):
            yield from (guarded(condition, one, words, other) for other in others if other.code != one.code)


@rule(
    "action",
    f"<subject> {_MUST} <test> [,|;] [{ELSE}|or|->] <then?>",
    f"<subject> can|may denied=not <test> [,|;] [{ELSE}|or|->] <then?>",
)
@rule(
    "action",
    f"{_ENSURE} [that] <subject> [,|;] [{ELSE}|or|->] <then?>",
    f"<subject> [,|;] {ELSE} <then>",
    f"<subject> [is|are] test=required|mandatory [,|;] [{ELSE}|or|->] <then?>",
)
def demand(reader: Reader, subject: Span, then: Span, test: Span | str = (), denied: str = "") -> Readings:
    test = ("present",) if isinstance(test, str) else test
    actions = [action for action in reader.actions(then or ("throw",)) if action.jumps]
    words = (*subject, "must", *denied.split(), *test) if test else ("expected", *subject)
    for condition in reader.conditions(subject + test) if actions else ():
        for action in actions:
            is_only_asked = not then and not test and reader.goal.kind != "none"
            yield guarded(condition if denied else negated(condition), action, words).assuming(
                *("far-fetched",) * is_only_asked
            )


@rule("action", "[try] [to] <tried:action> ,|;|and|,_and|,_but wrap~|rethrow~ [any] <caught> in|as|into <words>")
@rule(
    "action",
    f"[try] [to] <tried:action> [,|;|and] {IF}|on <caught> [,] <handler>",
    "try [to] <tried:action> ,|;|and ignore~|swallow~ [any] <caught>",
)
def attempt(reader: Reader, tried: Value, caught: Span, words: Span = (), handler: Span = ()) -> Readings:
    is_any = says_failure(caught) or caught in (("exceptions",), ("failures",))
    kinds = (
        [Type("java.lang.RuntimeException")] if is_any else [type_ for type_, _ in exception_classes(reader, caught)]
    )
    for kind in kinds[:1]:
        error = variable(reader.unused_name("e" if words or handler else "ignored", "error"), kind, ("exception",))
        thrown = (
            [statement(f"throw {new.code};", new) for new in exceptions(reader, words, _ILLEGAL_STATE, error)]
            if words
            else []
        )
        for action in reader.actions(handler) if handler else thrown if words else [statement("// nothing to undo")]:
            recovery = block(
                f" catch ({kind} {error.code})", action.code.replace(MESSAGE, f"{error.code}.getMessage()")
            )
            yield statement(block("try", tried.code) + recovery, tried, action)
