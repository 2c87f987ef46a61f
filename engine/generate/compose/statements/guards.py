"""Throwing, returning and skipping, and statements under a condition."""

from __future__ import annotations

import re
from itertools import groupby, product

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.comparisons import is_absent
from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import held_by, is_jdk
from limner.engine.generate.compose.expressions.choices import as_one, says_absent
from limner.engine.generate.compose.patterns import Readings, openers, rule
from limner.engine.generate.compose.phrases import ELSE, IF, THROW, UNLESS
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.errors import ILLEGAL_ARGUMENT, NO_SUCH_ELEMENT, exceptions, with_message
from limner.engine.generate.compose.testing.frameworks import is_asserting
from limner.engine.generate.compose.values import Value, block, both, made, negated, statement
from limner.engine.generate.hint.link import said_in, words_in
from limner.engine.generate.hint.parse import string_literal
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.types import STRING, VOID

_PRONOUNS = word_set("it its them their him her")
_OPTIONAL = word_set("if when")
_MUST = "must|should|has_to|have_to|needs_to|need_to|shall"
_ENSURE = "ensure|ensures|require|requires|make_sure|validate|verify|check|assert|guard|insist"


@rule("action", f"verb={THROW} [with] [it] <words?>", "<words>")
def throw(reader: Reader, words: Span, verb: str = "") -> Readings:
    if verb or (not words[0].startswith('"') and words[0] != "with"):
        for error in exceptions(reader, words, ILLEGAL_ARGUMENT):
            yield statement(f"throw {error.code};", error, jumps=True)


@rule(
    "step",
    f"or|else|otherwise|or_else {THROW} <words?>",
    "or|else|otherwise|or_else <words>",
    f"[or|and] {THROW}|throwing|failing <words?> {IF}|on <absent>",
)
@rule(
    "step",
    f"[or] <words> {IF} <absent>",
    f"{IF} <absent> [,] {THROW}|it_is|that_is <words?>",
    f"<absent> -> [{THROW}] <words>",
)
def or_throw(reader: Reader, subject: Value, words: Span, absent: Span = ()) -> Readings:
    subject = as_one(subject)
    if (absent and not says_absent(reader, absent, subject)) or (
        words[:1] and words[0].startswith('"') and "throw" not in reader.reading.tokens.span
    ):
        return
    held = held_by(subject.type)
    may_be_null = subject.entry or subject.topic or ".find" in subject.code or absent[-1:] == ("null",)
    if not held and may_be_null and is_absent(subject) and not reader.reach.element(subject.type):
        subject, held = (
            made(f"java.util.Optional.ofNullable({subject.code})", subject.type, subject, words=subject.words),
            subject.type,
        )
    for error in exceptions(reader, words, NO_SUCH_ELEMENT) if held else ():
        assert held is not None
        error = with_message(error, ("no", "such", *(subject.words if is_jdk(held) else words_in(held.simple_name))))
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
    """In `add the tip to the total if it is set`, it is the tip."""
    action = action._replace(topic=action.amount or action.topic)
    return reader.following(action._replace(declares=())) if action.topic else reader


@rule("action", f"<then:action> [,] [but] {IF} <words>", f"<then:action> [,] denied={UNLESS} <words>")
def only_if(reader: Reader, then: Value, words: Span, denied: str = "") -> Readings:
    """A condition at the end is of the last step alone, after a semicolon or `then`."""
    is_several = len(re.findall(r"(?m)^[^\s}]", then.code)) > 1
    if not (is_several and {";", "then"}.intersection(reader.reading.tokens.span)):
        yield from action_if(reader, then.assuming(*("unusual",) * is_several), words, denied)


def action_if(reader: Reader, then: Value, words: Span, denied: str = "") -> Readings:
    for condition in _about(reader, then).conditions(words):
        yield guarded(negated(condition), then, ("expected", *words)) if denied else guarded(condition, then, words)


@rule(
    "action",
    f"{IF}|on <words> [,|then|,_then|:|->] <then>",
    f"denied={UNLESS} <words> [,] <then>",
    "<words> ->|:|means <then>",
)
def if_action(reader: Reader, words: Span, then: Span, denied: str = "") -> Readings:
    # `empty the tank: level to 0` has a heading, and no condition.
    is_heading = words[0] in openers("action") and reader.reading.tokens.span[: len(words) + 1] == (*words, ":")
    for action in reader.actions(then):
        yield from action_if(reader, action, words, denied) if action.jumps or not is_heading else ()
    for condition in reader.conditions(words) if not _PRONOUNS.isdisjoint(then) else ():
        for action in reader.following(condition).actions(then) if condition.topic else ():
            yield guarded(negated(condition) if denied else condition, action, words)


@rule("action", "<words> is|are <error>")
def is_an_error(reader: Reader, words: Span, error: Span) -> Readings:
    for action in throw(reader, error):
        yield from action_if(reader, action, words) if action else ()


@rule("action", "<names> must|should|can|may not be null", "require|ensure|check [that] <names> [is|are] not null")
def not_null(reader: Reader, names: Span) -> Readings:
    said = [tuple(name) for is_name, name in groupby(names, lambda word: word not in (",", "and")) if is_name]
    values = [
        value for name in said for value in reader.values(name)[:1] if is_absent(value) and not held_by(value.type)
    ]
    if len(values) == len(said) and reader.reading.tokens.span[-1] == "null":
        lines = (f"java.util.Objects.requireNonNull({value.code}, {string_literal(value.code)});" for value in values)
        found = statement("\n".join(lines), *values)
        yield found._replace(cost=found.cost - 0.3)


@rule("action", "<then:action> for|on|at|with <words>")
def jump_for(reader: Reader, then: Value, words: Span) -> Readings:
    if then.jumps:
        yield from (found and found.assuming("slightly unusual") for found in action_if(reader, then, words))


@rule(
    "action",
    "verb=skip|ignore|leave_out|reject|refuse|disallow|forbid|do_not_allow|do_not_accept|guard_against <words>",
    "verb=reject|refuse|disallow|forbid|do_not_allow|do_not_accept <words> with|,|->|: <error>",
)
def refuse(reader: Reader, verb: str, words: Span, error: Span = ()) -> Readings:
    skips = verb in ("skip", "ignore", "leave out")
    for then in reader.actions(("skip",) if skips else ("throw", *error[error[:1] == ("throw",) :]))[:1]:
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
    f"<subject> can|may denied=not_be|not_exceed|not_have|not_go|not_contain <test> [,|;] [{ELSE}|or|->] <then?>",
)
@rule(
    "action",
    f"{_ENSURE} [that] <subject> [,|;] [{ELSE}|or|->] <then?>",
    f"<subject> [,|;] {ELSE} <then>",
    f"<subject> [is|are] test=required|mandatory [,|;] [{ELSE}|or|->] <then?>",
)
def demand(reader: Reader, subject: Span, then: Span, test: Span | str = (), denied: str = "") -> Readings:
    if is_asserting(reader) and (not then or reader.reading.tokens.span[0] in ("assert", "expect")):
        return
    if isinstance(test, str):
        is_text = any(value.type == STRING for value in reader.values(subject)[:1])
        test = ("not", "null", "or", "blank") if is_text else ("present",)
    if not _OPTIONAL.isdisjoint(subject[1:]):
        return
    test = (*denied.split()[1:], *test)
    actions = [action for action in reader.actions(then or ("throw",)) if action.jumps]
    words = (*subject, "must", *denied.split()[:1], *test) if test else ("expected", *subject)
    for condition in reader.conditions(subject + test) if actions else ():
        for action in actions:
            is_only_asked = not then and not test and (reader.goal.kind != "none" or subject[0] in ("if", "whether"))
            yield guarded(condition if denied else negated(condition), action, words).assuming(
                *("far-fetched",) * is_only_asked
            )


@rule(
    "action",
    f"<subject:value> [,] if|when [it_is] present|set|given|not_null|provided [,] {_MUST} <words>",
    f"if|when <subject:value> is present|set|given|not_null|provided [,] it {_MUST} <words>",
)
def demand_if_there(reader: Reader, subject: Value, words: Span) -> Readings:
    if (absent := is_absent(subject)) and not held_by(subject.type):
        called = (subject.code,) if subject.code.isidentifier() else subject.words
        for test, action in product(reader.tests(words, subject.bare()), reader.actions(("throw",))[:1]):
            yield guarded(both(negated(absent), negated(test)), action, (*called, "must", *words))


@rule(
    "action",
    f"only <who> can|may|is_allowed_to|are_allowed_to|should <deed> [,|;] [{ELSE}|or|->|others_get"
    "|anyone_else_gets] <then?>",
)
def allowed_only(reader: Reader, who: Span, deed: Span, then: Span) -> Readings:
    """The deed is what the rest of the method does."""
    if (
        len(deed) > 3
        or not said_in(deed[-1:])
        or not {"not", "if", "when", "else", "or"}.isdisjoint(deed)
        or not all(map(is_word, deed))
    ):
        return
    if deed[-1].endswith("Exception") or reader.reach.place.is_last:
        return
    for action in reader.actions(then or ("throw",)):
        for subject in reader.subjects if action.jumps else ():
            for test in reader.about(subject).tests(who, subject.bare()):
                yield guarded(negated(test.after(subject)), action, ("only", *who, "can", *deed)).assuming("label")


@rule("action", "<words> can|may|must|should not be <deed> ,|;|:|-> [so] <then>")
@rule("action", "[we|you] can|may|must|do not <deed> <words> ,|;|:|-> [so] <then>")
def forbidden_for(reader: Reader, words: Span, deed: Span, then: Span) -> Readings:
    """`a closed account cannot be charged, throw`. The deed is what the rest of the method does."""
    if len(deed) == 1 and is_word(deed[0]) and then[0] in ("throw", "return", "reject", "fail"):
        for action in reader.actions(then):
            for condition in reader.conditions(words) if action.jumps and "if (" not in action.code else ():
                yield guarded(condition, action, words).assuming("label")
