"""Words that name what a hint works out, or that it goes on to define, and so need no code of their own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from limner.engine.english.identifiers import FUNCTION_WORDS, VERBS, word_set
from limner.engine.english.thesaurus import thesaurus
from limner.engine.generate.compose.code.kinds import is_boolean
from limner.engine.generate.compose.expressions.names import nouns_for
from limner.engine.generate.compose.patterns import openers
from limner.engine.generate.compose.reader import Reading
from limner.engine.generate.hint.link import is_plural, kinship, said_in, words_in
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.types import Type

_LONGEST = 7
_DEFINING = word_set(": = means")
_COPULAS = word_set("is are -> as , be")
_TESTING = word_set("if when iff once")
# What stands before `: throw if ...` gives the reason.
_FORBIDDING = {("can", "not"), ("do", "not"), ("must", "not")}
_REFUSING = word_set("throw return")
_NEUTRAL = word_set("""
    get compute calculate work out find set build make result value list map order total count number flag check return
    's considered counts
""") | FUNCTION_WORDS - word_set("no not without unless if when before after")


class Unlabelled(NamedTuple):
    """A word that stood before a noun was a test, so what defines it has to be one too."""

    span: Span
    assumed: tuple[str, ...]
    needs_a_test: bool = False


def unlabelled(reading: Reading, span: Span, aside: int) -> Iterator[Unlabelled]:
    """`aside` counts the tokens before the first bracket, if the hint has one."""
    place = reading.reach.place
    goal = place.goal
    names = words_in(goal.name if goal.kind != "return" else place.method_name or "") if goal.kind != "none" else ()
    plain = _NEUTRAL | nouns_for(goal.type)

    def is_goal(token: str) -> bool:
        return token not in FUNCTION_WORDS and any(kinship(a, b) is not None for a in words_in(token) for b in names)

    def is_thing(token: str) -> bool:
        things = (*(value.words for value in reading.reach.variables), *map(_type_words, reading.reach.types))
        return any(kinship(words_in(token)[-1], words[-1]) in (0, 1, 2) for words in things)

    def is_new(token: str) -> bool:
        is_name = any(kinship(token, own) in (0, 1, 2) for own in reading.reach.vocabulary)
        return reading.is_foreign(token) or (token in thesaurus().words and not is_name)

    def is_a_heading(label: Span) -> bool:
        """A verb and what it is done to, which the steps after it spell out."""
        nouns = [token for token in label[1:] if token not in _NEUTRAL and not reading.is_foreign(token)]
        is_one = all(is_word(token) and is_thing(token) and not is_plural(token) for token in nouns)
        return (
            len(label) <= 4
            and is_word(label[0])
            and label[0] not in FUNCTION_WORDS
            and is_one
            and (label[0] in VERBS or label[0] in openers("action") or reading.is_foreign(label[0]))
            and not label[0].endswith("ed")
        )

    def cost_of(label: Span, rest: Span) -> tuple[str, ...] | None:
        own = [token for token in label if is_goal(token) or is_new(token)]
        others = [token for token in label if token not in own and token not in rest and token not in plain]
        if not own or not all(is_word(token) and is_thing(token) for token in others):
            return None
        return ("filler",) if all(map(is_goal, own)) else ("label",)

    for at in range(1, min(_LONGEST + 1, len(span) - 1)):
        label, mark, rest = span[:at], span[at], span[at + 1 :]
        is_defined = mark in _DEFINING or at == aside
        is_about_many = any(is_thing(token) and token.endswith("s") and token not in rest for token in label)
        unknown = [token for token in label if reading.is_foreign(token)]
        if is_defined and is_about_many and 0 < len(unknown) <= 2:
            yield Unlabelled((*(token for token in label if token not in unknown), ",", *rest), ("label",), True)
        if mark == ":" and label[:2] in _FORBIDDING and not _REFUSING.isdisjoint(rest) and "if" in rest:
            yield Unlabelled(rest, ("label",), True)
        if mark == ":" and goal.kind == "none" and len(rest) > 4 and is_a_heading(label):
            yield Unlabelled(rest, ("label", "slightly unusual"))
        is_equation = mark == "=" and goal.kind != "none" and bool(said_in(label))
        if (assumed := cost_of(label, rest) or (("label",) if is_equation else None)) is None:
            continue
        is_named = assumed == ("filler",)
        if mark in _TESTING and goal.kind != "none" and (is_boolean(goal.type) or not goal.type.is_known):
            yield Unlabelled(("whether", *rest), assumed)
        elif is_defined and (is_named or len(rest) > 2):
            yield Unlabelled(rest, assumed, is_about_many and not is_named)
        elif mark in _COPULAS and goal.kind != "none" and (is_named or (mark != "as" and at <= 2 and len(rest) > 3)):
            yield Unlabelled(rest, assumed if is_named else (*assumed, "unusual"), is_about_many and not is_named)
        elif is_named and at > 1 and is_goal(label[-1]) and goal.kind == "declare" and len(rest) > 1:
            yield Unlabelled(span[at:], ("label",))
    for at in range(max(1, len(span) - 4), len(span) - 1):
        if span[at] in ("as", "into", "in", "->", "called") and all(map(is_goal, span[at + 1 :])):
            yield Unlabelled(span[:at], ("filler",))


def _type_words(type_: Type) -> tuple[str, ...]:
    return words_in(type_.simple_name)
