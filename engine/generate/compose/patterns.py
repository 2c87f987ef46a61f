"""The grammar's rules: patterns over tokens, each with a function that builds code from what they match.

sort|order      one of these words; `at_least` is two words, and `sort~` is any inflection
[by]            optional
way=up|down     passes the words that matched; `[way=up|down]` passes "" for none
<items:value>   passes each reading of one or more tokens as that category
<rest>          passes the tokens themselves; `<rest?>` may be empty
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Set
from functools import cache
from itertools import takewhile
from typing import Literal, NamedTuple, TypeVar, cast

from limner.engine.english.identifiers import third_person
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import Type

Category = Literal["program", "action", "condition", "value", "member", "test", "step", "order", "piece", "claim"]
# These are read of a given value, which their functions get after the reader.
OF_A_VALUE = frozenset({"member", "test", "step", "order"})
Readings = Iterable[Value | None]
Match = dict[str, Span]
_Builder = TypeVar("_Builder", bound=Callable[..., Readings])


class _Words(NamedTuple):
    name: str
    by_first: dict[str, list[Span]]
    is_optional: bool


class _Hole(NamedTuple):
    name: str
    category: str
    is_optional: bool


class _AnyWord:
    def __contains__(self, word: object) -> bool:
        return True


def _edge(elements: list[_Words | _Hole], side: int) -> Container[str]:
    """The words that can stand at one end of a match. The elements are given from that end."""
    words: set[str] = set()
    for element in elements:
        if isinstance(element, _Hole):
            return _AnyWord()
        words.update(option[side] for options in element.by_first.values() for option in options)
        if not element.is_optional:
            break
    return words


def _needed(elements: list[_Words | _Hole]) -> int:
    return sum(not element.is_optional for element in elements)


class Rule:
    def __init__(self, pattern: str, build: Callable[..., Readings], of: Container[Type] | None = None) -> None:
        self.build = build
        self.of = of
        #: For a library's rule, its module's `NEEDS`: classes of which the classpath must have one.
        self.needs: tuple[str, ...] = getattr(sys.modules[build.__module__], "NEEDS", ())
        self._elements = [_element(part) for part in pattern.split()]
        holes = [element for element in self._elements if isinstance(element, _Hole)]
        self.categories = {hole.name: cast(Category, hole.category) for hole in holes if hole.category}
        self.captures = [e.name for e in self._elements if isinstance(e, _Words) and e.name]
        literals = [element for element in self._elements if isinstance(element, _Words)]
        self._required = [frozenset(element.by_first) for element in literals if not element.is_optional]
        self.is_open = not self._required
        leading = takewhile(lambda element: isinstance(element, _Words), self._elements)
        self.openers = {word for element in leading if isinstance(element, _Words) for word in element.by_first}
        self._shortest = _needed(self._elements)
        self._firsts, self._lasts = _edge(self._elements, 0), _edge(self._elements[::-1], -1)
        self._names = [(place, element.name) for place, element in enumerate(self._elements) if element.name]
        # For each element: its words, whether it is optional, what may follow it, and how many tokens have to.
        self._plan = [
            (each.by_first if isinstance(each, _Words) else None, each.is_optional, _edge(rest, 0), _needed(rest))
            for place, each in enumerate(self._elements)
            for rest in [self._elements[place + 1 :]]
        ]
        self.vocabulary = {w for e in literals for options in e.by_first.values() for option in options for w in option}

    def could_match(self, tokens: Set[str]) -> bool:
        return not any(map(tokens.isdisjoint, self._required))

    def could_start_with(self, word: str) -> bool:
        return word in self._firsts

    def matches(self, span: Span) -> list[Match]:
        """Element by element, keeping the places where each way to match has cut the span so far."""
        size = len(span)
        if size < self._shortest or (span and not (span[-1] in self._lasts and span[0] in self._firsts)):
            return []
        ways: list[tuple[int, ...]] = [(0,)]
        for by_first, is_optional, followers, needed in self._plan:
            grown, limit = [], size - needed
            for cuts in ways:
                at = cuts[-1]
                if at < limit and by_first is not None:
                    for option in by_first.get(span[at], ()):
                        if (end := at + len(option)) <= limit and span[at:end] == option:
                            grown.append((*cuts, end))
                elif at < limit:
                    for end in range(at + 1, limit + 1) if followers else (size,):
                        if end == size or span[end] in followers:
                            grown.append((*cuts, end))
                if is_optional:
                    grown.append((*cuts, at))
            if not (ways := grown):
                return []
        whole = (cuts for cuts in ways if cuts[-1] == size)
        return [{name: span[cuts[place] : cuts[place + 1]] for place, name in self._names} for cuts in whole]


RULES: dict[Category, list[Rule]] = defaultdict(list)


def rule(category: Category, *patterns: str, of: Container[Type] | None = None) -> Callable[[_Builder], _Builder]:
    """`of` names the only types of subject that the rule is for, which saves reading its holes for any other."""

    def register(build: _Builder) -> _Builder:
        RULES[category] += [Rule(pattern, build, of) for pattern in patterns]
        return build

    return register


@cache
def openers(category: Category) -> frozenset[str]:
    """The words that the category's patterns start with."""
    return frozenset(word for each in RULES[category] for word in each.openers)


def any_of(words: Iterable[str]) -> str:
    return "|".join(word.replace(" ", "_") for word in words)


def _element(part: str) -> _Words | _Hole:
    if part.startswith("<"):
        name, _, category = part.strip("<>?").partition(":")
        return _Hole(name, category, part.endswith("?>"))
    body = part.removeprefix("[").removesuffix("]")
    name, _, options = body.partition("=")
    if not (name.isalpha() and options):
        name, options = "", body
    by_first = defaultdict(list)
    for option in options.split("|"):
        first, *rest = option.split("_")
        for form in _inflections(first[:-1]) if first.endswith("~") else [first]:
            by_first[form].append((form, *rest))
    return _Words(name, dict(by_first), part.startswith("["))


def _inflections(verb: str) -> set[str]:
    """Spellings that do not exist do no harm."""
    roots = verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i" if verb.endswith("y") else verb
    return {verb, third_person(verb), *(root + ending for root in roots for ending in ("ed", "ing"))}
