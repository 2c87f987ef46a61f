"""Sketches straight from the API: calls whose names the hint spells, on the types in scope or named in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from limner.engine.english.stems import keywords_of
from limner.engine.english.wording import Wording
from limner.engine.generate.account import Query
from limner.engine.generate.sketching.api_names import ApiNames
from limner.engine.java.generics import erase, is_open, upper
from limner.engine.java.types import CONSTRUCTOR, DEPRECATED, OBJECT, STATIC, VOID, Method, Type
from limner.engine.sketch.concretise.context import Context
from limner.engine.sketch.grammar import Call, Sketch

_MOST_SKETCHES = 16
_MOST_OWNERS = 40
_MOST_EXTENDED = 5
_MOST_CLASSES = 12
_LEAST_SPOKEN = 0.5
_MISSING_VALUE = 0.25
_UNSPOKEN_CLASS = 0.15
# Words of a method's name that people leave out when they ask for it.
_SILENT = frozenset({"get", "find", "creat", "new", "make", "instanc", "all", "comput", "calcul"})
_EVERYDAY = ("java.lang.", "java.util.", "java.io.", "java.nio.", "java.time.", "java.math.", "java.net.", "java.text.")
_OFF_LIMITS = re.compile(
    r"\.(?:internal|impl|shaded|repackaged|relocated)\.|^(?:org\.(?:assertj|hamcrest|junit|mockito)|junit|net\.bytebuddy)\."
)
_PLATFORM = ("java.", "javax.", "jdk.", "com.sun.", "sun.", "org.w3c.", "org.xml.", "org.ietf.", "netscape.")


class _Chain(NamedTuple):
    score: float
    methods: tuple[Method, ...]
    left: frozenset[str] = frozenset()


class ApiSearch:
    def __init__(self, context: Context, names: ApiNames, wording: Wording, editing: str) -> None:
        """`editing` is the name of the method that the hint is in, which should not call itself."""
        self._context = context
        self._index = context.index
        self._names = names
        self._wording = wording
        self._editing = editing
        self._in_scope = [offer.value.type for offer in context.offers]
        self._receivers = [*self._in_scope, *([context.this] if context.this else [])]

    def sketches(self, query: Query) -> list[Sketch]:
        chains = self._labelled(query) if query.hint.has_labels else self._spoken(query.words)
        best = sorted(chains, key=lambda chain: -chain.score)
        return list(islice(dict.fromkeys(tuple(Call(m.signature) for m in c.methods) for c in best), _MOST_SKETCHES))

    def _labelled(self, query: Query) -> list[_Chain]:
        """The labelled calls in their order, after a constructor or factory of each labelled type that they need."""
        named = [Type(name) for simple in query.labels.types for name in self._likeliest(self._index.named(simple))[:1]]
        chains = [_Chain(0.0, ())]
        for type_ in named:
            chains = self._best([*chains, *(self._longer(c, m, 0.05) for c in chains for m in self._makers(type_))])
        for name in query.labels.calls:
            owners = [Type(owner) for owner in self._likeliest(self._names.owners(name))[:_MOST_CLASSES]]
            chains = self._best(
                self._longer(chain, method, 0.3 * (type_ in named) + 0.2 * (type_ not in owners))
                for chain in chains
                for type_ in dict.fromkeys(
                    [*(upper(m.returns) for m in chain.methods), *named, *self._receivers, *owners]
                )
                for method in self._usable(type_, name)
            )
        return [chain for chain in chains if chain.methods]

    def _spoken(self, words: frozenset[str]) -> list[_Chain]:
        start, named = _Chain(0.0, (), words), frozenset().union(*(offer.spoken for offer in self._context.offers))
        methods = {
            m.signature: m for type_ in self._receivers for m in self._usable(type_) if self._is_spoken(m, words)
        }
        for name in self._names.with_words(words - _SILENT or words):
            if _spoken_share(name, words) > _LEAST_SPOKEN:
                owners = [owner for owner in self._names.owners(name) if not self._is_stray(owner, name, words)]
                fitting = [
                    o for o in owners if _spoken_share(o.rpartition(".")[2], words) or self._is_near(o, len(owners))
                ]
                for owner in self._likeliest(fitting)[:_MOST_CLASSES]:
                    methods.update((method.signature, method) for method in self._usable(Type(owner), name))
        if self._context.wanted != VOID and _spoken_share(self._context.wanted.simple_name, words):
            methods.update((method.signature, method) for method in self._makers(self._context.wanted))
        chains = self._best(self._longer(start, method) for method in methods.values())
        for chain in chains[:_MOST_EXTENDED]:
            first = chain.methods[0]
            result = [
                m for m in self._usable(upper(first.returns)) if m.needs_receiver and self._is_spoken(m, chain.left)
            ]
            chains += [self._longer(chain, method) for method in result]
            # A variable's name asks for no further call.
            if not named.issuperset(words - chain.left):
                takers = (
                    m for m in methods.values() if self._takes(m, first) and self._is_spoken(m, chain.left - named)
                )
                chains += [self._longer(chain, method) for method in takers]
            if first.needs_receiver and not self._has(Type(first.owner), self._receivers):
                made = [self._longer(start, maker) for maker in self._makers(Type(first.owner))]
                chains += [self._longer(maker, first) for maker in self._best(made)[:2]]
        return chains

    def _is_stray(self, owner: str, name: str, words: frozenset[str]) -> bool:
        """Jars have a method for any few words. So the hint has to spell one's whole name, or its class's."""
        if owner.startswith(_PLATFORM) or self._names.is_own(owner, name):
            return False
        is_spelled = _spoken_share(name, words) == 1 and len(words.intersection(keywords_of(name))) > 1
        is_spelled = is_spelled and any(m.flags & STATIC for m in self._usable(Type(owner), name))
        return is_off_limits(owner) or not (
            is_spelled or _spoken_share(owner.rpartition(".")[2], words) >= _LEAST_SPOKEN
        )

    def _takes(self, method: Method, maker: Method) -> bool:
        result = upper(maker.returns)
        return method is not maker and any(erase(param) == erase(result) != OBJECT for param in method.params)

    def _is_near(self, owner: str, rivals: int) -> bool:
        return rivals <= _MOST_OWNERS and (owner.startswith(_EVERYDAY) or not owner.startswith(_PLATFORM))

    def _is_spoken(self, method: Method, words: frozenset[str]) -> bool:
        return _spoken_share(method.name, words) >= _LEAST_SPOKEN

    def _longer(self, chain: _Chain, method: Method, bonus: float = 0.0) -> _Chain:
        """A rough score, from words and from whether the operands are at hand; concretisation gives the real one."""
        own = set(keywords_of(f"{method.name} {method.owner.rpartition('.')[2]}"))
        at_hand = [*self._in_scope, *(upper(earlier.returns) for earlier in chain.methods)]
        missing = sum(not self._has(param, at_hand) for param in method.params)
        missing += method.needs_receiver and not self._has(Type(method.owner), [*at_hand, *self._receivers])
        gain = self._wording.covered(self._context.words, dict.fromkeys(own & chain.left, 1.0))
        gain -= _UNSPOKEN_CLASS * (method.owner.startswith(_PLATFORM) and not method.owner.startswith(_EVERYDAY))
        score = chain.score + bonus + gain + 0.05 * len(method.params) - _MISSING_VALUE * missing - 0.05
        return _Chain(score, (*chain.methods, method), chain.left - own)

    def _has(self, wanted: Type, types: Iterable[Type]) -> bool:
        return any(type_ != VOID and self._index.assignable(type_, erase(wanted)) for type_ in types if type_.is_known)

    def _best(self, chains: Iterable[_Chain]) -> list[_Chain]:
        distinct = {tuple(method.signature for method in c.methods): c for c in sorted(chains, key=lambda c: c.score)}
        return sorted(distinct.values(), key=lambda chain: -chain.score)[:_MOST_SKETCHES]

    def _makers(self, type_: Type) -> Iterator[Method]:
        yield from self._usable(erase(type_), CONSTRUCTOR)
        yield from (m for m in self._usable(type_) if m.flags & STATIC and m.returns.name == type_.name)

    def _usable(self, type_: Type, name: str | None = None) -> list[Method]:
        this = self._context.this
        return [
            method
            for method in ([] if is_open(erase(type_)) else self._index.methods_of(type_, name))
            if not method.flags & DEPRECATED
            and self._context.accessible(method)
            and (name or method.owner != OBJECT.name)
            and not (this and (method.owner, method.name) == (this.name, self._editing))
        ]

    @staticmethod
    def _likeliest(classes: Iterable[str]) -> list[str]:
        """The user's own classes and libraries, then the JDK's everyday packages, then the rest of it."""
        return sorted(
            classes, key=lambda name: (name.startswith(_PLATFORM), not name.startswith(_EVERYDAY), name.count("."))
        )


def is_off_limits(owner: str) -> bool:
    """A library's internals; and the test libraries, whose calls mean nothing outside the composer's sentences."""
    return bool(_OFF_LIMITS.search(owner))


def _spoken_share(name: str, words: frozenset[str]) -> float:
    own = set(keywords_of(name))
    own = own - (_SILENT - words) or own
    return len(own & words) / len(own) if own else 0.0
