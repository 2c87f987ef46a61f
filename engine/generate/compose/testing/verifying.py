"""Mockito: that calls were made on a mock, how often, in which order and with what."""

from __future__ import annotations

from itertools import product

from limner.engine.english.stems import stem
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.expressions.arguments import slots_of
from limner.engine.generate.compose.expressions.names import names
from limner.engine.generate.compose.patterns import Readings, Rule, rule
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.testing.claims import CHECK
from limner.engine.generate.compose.testing.frameworks import MOCKITO, is_test
from limner.engine.generate.compose.testing.mocks import matcher_of, mocked_calls, mocks_at_hand
from limner.engine.generate.compose.values import made, statement
from limner.engine.generate.hint.link import singular, words_in
from limner.engine.generate.hint.tokens import Span, number_in
from limner.engine.java.generics import box, erase
from limner.engine.java.types import Type

_CAPTOR = "org.mockito.ArgumentCaptor"
_WAS = "is|are|was|were|gets|get|got|has_been|have_been|be"
_IN_THE_PAST = "was|were|got|has_been|have_been"
_USED = "used|touched|called|invoked|consulted"
_COUNTS = [
    Rule(f"<before> [,] {pattern} <after?>", list)
    for pattern in (
        "[how=exactly|only|just|at_least|at_most] count=once|twice",
        "[how=exactly|only|just|at_least|at_most] <count> time|times",
    )
]
_PASSIVE = Rule(f"<subject> {_WAS} <deed>", list)
NEEDS = (MOCKITO,)


def _counted(words: Span, is_denied: bool) -> tuple[Span, str] | None:
    """The words without how often, and that as a second argument for `verify`."""
    matches = [match for pattern in _COUNTS for match in pattern.matches(words) if len(match["count"]) == 1]
    if not matches:
        return words, f", {MOCKITO}.never()" * is_denied
    match = min(matches, key=lambda match: len(match["before"]))
    count = {"once": 1, "twice": 2}.get(match["count"][0]) or number_in(match["count"][0])
    if count is None or is_denied:
        return None
    mode = {"at least": "atLeast", "at most": "atMost"}.get(" ".join(match["how"]), "times")
    return match["before"] + match["after"], "" if (mode, count) == ("times", 1) else f", {MOCKITO}.{mode}({count})"


def _verified(reader: Reader, words: Span, is_denied: bool) -> Readings:
    if (counted := _counted(words, is_denied)) and (is_test(reader) or "verify" in reader.reading.tokens.span):
        for mock, _, call in mocked_calls(reader, counted[0]):
            code = f"{MOCKITO}.verify({mock.code}{counted[1]}).{call.code};"
            yield statement(code, mock, call).assuming("set phrase")


@rule(
    "action",
    f"{CHECK} [that] <words> [,] [{_WAS}|has|have] [denied=not|never] [been|be|gets] called|invoked <rest?>",
    f"<words> [,] should|must [denied=not|never] {_WAS} called|invoked <rest?>",
    f"{CHECK} [that] [we] [did|do] [denied=not|never] called|call|invoked <words>",
    f"<words> [,] {_IN_THE_PAST} [denied=not|never] called|invoked|attempted|tried <rest?>",
    "<words> [,] should|must [denied=not|never] have been called|invoked <rest?>",
    "verify <words>",
)
def verify_call(reader: Reader, words: Span, denied: str = "", rest: Span = ()) -> Readings:
    yield from _verified(reader, tidied(words) + rest, bool(denied))


@rule(
    "action",
    f"{CHECK} [that] <subject> {_WAS}|has|have [denied=not|never] [ever|been] <words>",
    f"<subject> should|must [denied=not|never] {_WAS} <words>",
    f"<subject> {_IN_THE_PAST} [denied=not|never] [ever] <words>",
)
def verify_deed(reader: Reader, subject: Span, denied: str, words: Span) -> Readings:
    """`verify that the order was saved`, `check that no mail was sent`, `exactly two mails were sent`."""
    if not _is_participle(words[0]):
        return
    how = subject[: 1 if subject[0] in ("exactly", "only") else 2 * (subject[:1] == ("at",))]
    count, *noun = subject[len(how) :] or ("",)
    is_none = count in ("nothing", "no", "nobody", "none")
    if count and number_in(count) is not None and _is_plain_noun(reader, tuple(noun), words[0]):
        yield from _verified(reader, (*words, *how, count, "times"), bool(denied))
    elif count == "no" and not denied and _is_plain_noun(reader, tuple(noun), words[0]):
        yield from _verified(reader, words, True)
    elif count != "no" and not (is_none and denied):
        yield from _verified(reader, (words[0], *subject[is_none:], *words[1:]), is_none or bool(denied))
        if _is_plain_noun(reader, subject[:1], words[0]) and subject[1:2] in ((), ("with",)):
            found = _verified(reader, (*words, *subject[1:]), bool(denied))
            yield from (value.assuming("label") for value in found if value)


def _is_participle(word: str) -> bool:
    return word.endswith("ed") or thesaurus().root(word) != stem(word)


def _is_plain_noun(reader: Reader, noun: Span, verb: str) -> bool:
    """Whether it only says what kind of thing the call handles."""
    if len(noun) != 1 or any(value.code == noun[0] for value in reader.variables):
        return False
    is_a_class = any(reader.link(noun, words_in(type_.simple_name)) is not None for type_ in reader.reach.types)
    return is_a_class or (verb == "sent" and singular(noun[0]) in ("mail", "email", "message", "notification", "event"))


@rule(
    "action",
    f"[{CHECK}] [that] [there_were|there_are] no|zero [more=more|other|further] interactions|calls with|on|to <words>",
    f"[{CHECK}] [that] <words> {_WAS} not|never {_USED} [at_all]",
    f"<words> should|must not|never be|have_been {_USED} [at_all]",
    f"[{CHECK}] [that] <words> has|had no [more=more|other|further] interactions",
    f"[and] [{CHECK}] [that] nothing [more=else|more] [should|must] [have] [{_WAS}|been] called|happened|happen|done"
    " on|with|to <words>",
)
def verify_silence(reader: Reader, words: Span, more: str = "") -> Readings:
    known = {method.name for method in reader.reach.index.methods_of(Type(MOCKITO))} if mocks_at_hand(reader) else set()
    name = "verifyNoInteractions" if "verifyNoInteractions" in known else "verifyZeroInteractions"
    for mock in mocks_at_hand(reader) if is_test(reader) or "verify" in reader.reading.tokens.span else ():
        if (assumed := names(reader, words, mock)) is not None:
            code = f"{MOCKITO}.{'verifyNoMoreInteractions' if more else name}({mock.code});"
            yield statement(code, mock).assuming(*assumed, "set phrase")


@rule("value", "capture <noun> [that] [was|is] passed|given|sent|handed to <words>", "capture <noun> of|from <words>")
def captured(reader: Reader, noun: Span, words: Span) -> Readings:
    name = reader.unused_name("captor")
    for mock, method, call in mocked_calls(reader, words):
        slots = slots_of(method)
        named = [
            at
            for at, slot in enumerate(slots)
            if noun in (("argument",), ("value",), ("what",), ("parameter",))
            or any(reader.link(noun, own) is not None for own in (slot.words, words_in(slot.type.simple_name)) if own)
        ]
        if len(named) == 1 and not call.uses and ".eq(" not in call.code:
            type_ = box(slots[named[0]].type)
            codes = [f"{name}.capture()" if at in named else matcher_of(s.type, False) for at, s in enumerate(slots)]
            setup = (
                f"{_CAPTOR}<{type_}> {name} = {_CAPTOR}.forClass({erase(type_)}.class);",
                f"{MOCKITO}.verify({mock.code}).{method.name}({', '.join(codes)});",
            )
            yield made(f"{name}.getValue()", type_, mock, call, words=("captured",))._replace(setup=setup)


@rule("action", f"{CHECK} [that] <first> [{_WAS}] [called|invoked] before <second>")
@rule("action", f"{CHECK} [that] <second> [{_WAS}] [called|invoked] [only] after <first>")
def verify_order(reader: Reader, first: Span, second: Span) -> Readings:
    name = reader.unused_name("inOrder")
    for one, other in product(mocked_calls(reader, _active(first)), mocked_calls(reader, _active(second))):
        mocks = ", ".join(dict.fromkeys((one.mock.code, other.mock.code)))
        lines = [f"{name}.verify({each.mock.code}).{each.call.code};" for each in (one, other)]
        code = "\n".join((f"org.mockito.InOrder {name} = {MOCKITO}.inOrder({mocks});", *lines))
        yield statement(code, one.mock, one.call, other.mock, other.call).assuming("set phrase")


def _active(words: Span) -> Span:
    """`the order is saved` as `saved the order`."""
    for match in _PASSIVE.matches(words):
        verb, *rest = match["deed"]
        if verb in ("called", "invoked"):
            return (*match["subject"], *rest)
        if _is_participle(verb):
            return (verb, *match["subject"], *rest)
    return words
