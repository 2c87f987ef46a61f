"""Which fields a hint can be about. A class has many, and each would add readings and work."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile

from limner.engine.english.identifiers import FUNCTION_WORDS, word_set
from limner.engine.generate.compose.code.kinds import is_jdk
from limner.engine.generate.compose.reach import Reach
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.link import kinship, singular, words_in
from limner.engine.generate.hint.tokens import Span, is_word
from limner.engine.java.types import Type

# What is done with a thing and the container that such things are kept in.
_FILING = word_set("add append put store save register cache remember index remove drop delete evict already exists")


def narrowed(reach: Reach, span: Span) -> Reach:
    """Without the constants and containers that neither the hint's words nor the lack of any other call for."""
    local = [value for value in reach.variables if not value.assumed]
    fields = [value for value in reach.variables if value.assumed and value.code not in span]
    said = {word for token in span if is_word(token) for word in words_in(token)} - FUNCTION_WORDS
    # The words that may name a field, and of those the ones that may name a property of its elements.
    nouns = said - {word for value in local if len(value.words) == 1 for word in value.words}
    near = {word for value in local for word in (*value.words, *_properties(reach, _held(reach, value)))}
    details = {word for word in nouns if singular(word) not in reach.things and not _meet([word], near)}
    local_kinds = {_held(reach, value) for value in local if reach.has_elements(value.type)}
    containers = [value for value in fields if reach.has_elements(value.type)]
    is_alone = len(containers) == 1 and not local_kinds
    # All things of a kind are in their repository. A container beside it holds some, and has to be named.
    stored = {kind for value in reach.variables for kind in _all_found_in(reach, value)}

    def is_meant(value: Value) -> bool:
        kind = _held(reach, value)
        is_named = _meet(nouns, takewhile(lambda word: word not in ("by", "per"), value.words))
        if is_named or value not in containers:
            return is_named or not value.code.isupper()
        if kind in stored:
            return False
        if is_jdk(kind) or kind in local_kinds:
            return is_alone
        is_filed = not _FILING.isdisjoint(span) and any(kind == each.type for each in local)
        return (
            is_alone or is_filed or _meet(nouns, words_in(kind.simple_name)) or _meet(details, _properties(reach, kind))
        )

    hidden = frozenset(value.code for value in fields if not is_meant(value))
    return Reach(reach.place, hidden) if hidden else reach


def _all_found_in(reach: Reach, holder: Value) -> list[Type | None]:
    methods = [] if is_jdk(holder.type) else reach.methods(holder.type)
    return [reach.element(each.returns) for each in methods if not each.params and words_in(each.name)[-1] == "all"]


def _held(reach: Reach, value: Value) -> Type:
    return (reach.mapping(value.type) or (None, None))[1] or reach.element(value.type) or value.type


def _properties(reach: Reach, type_: Type) -> list[str]:
    """The words of a class's properties, and of the states that they can be in."""
    own = [] if is_jdk(type_) else reach.properties(type_)
    states = [constant.words for each in own for constant in reach.constants_of(each.type)]
    return [word for words in (*(each.words for each in own), *states) for word in words]


def _meet(said: Iterable[str], own: Iterable[str]) -> bool:
    return any(kinship(word, other) is not None for other in own for word in said)
