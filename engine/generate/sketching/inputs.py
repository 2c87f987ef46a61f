"""What a place and a hint offer to concretisation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from limner.engine.english.stems import keywords_of
from limner.engine.generate.hint.parse import Hint
from limner.engine.java.generics import components
from limner.engine.java.resolve.resolver import Variable
from limner.engine.java.resolve.scope import Local
from limner.engine.java.types import STATIC, STRING, Type
from limner.engine.sketch.concretise.context import Context, Offer
from limner.engine.sketch.emit.naming import words_of_name
from limner.engine.sketch.program import Var, literal
from limner.engine.snippet.place import Place

_MOST_VARIABLES = 14
_FIELD = 0.7
_CONSTANT = 1.2
_PER_PLACE_AWAY = 0.04
_UNREAD_VARIABLE = 1.3
_READ_VARIABLE = 0.2
_NAMED_VARIABLE = 1.0
_QUOTED_TEXT = 2.5
_STATED_VALUE = 1.3
_IMPLIED_VALUE = 0.4
_LITERAL_ORDER = 10**9
# What follows these is worked on, so it comes first in a call: "subtract the discount from the price".
_WHOLE = r"\b(?:from|(?<!not )in) (?:the )?"


def context_for(place: Place, hint: Hint, words: frozenset[str]) -> Context:
    variables = [_variable(place, variable, away, hint, words) for away, variable in enumerate(place.variables)]
    likeliest = sorted(variables, key=lambda offer: offer.cost - offer.regret)[:_MOST_VARIABLES]
    resolver, scope = place.resolver, place.scope
    return Context(
        resolver.index,
        (*_in_spoken_order(likeliest, hint.prose), *_literals(hint)),
        place.wanted,
        words,
        resolver.this_type(scope),
        scope.static,
        place.is_last,
        lambda member: resolver.accessible(member, scope),
    )


def words_of_type(type_: Type) -> frozenset[str]:
    names = [part.simple_name + " array" * bool(part.dims) for part in components(type_)]
    return frozenset(keywords_of(" ".join(names)))


def _variable(place: Place, variable: Variable, away: int, hint: Hint, words: frozenset[str]) -> Offer:
    own = frozenset(keywords_of(variable.name))
    named = len(own & words) / len(own) if own else 0.0
    if isinstance(variable.declared, Local):
        cost, order = _PER_PLACE_AWAY * min(away, 10), variable.declared.node.start_byte
        regret = _UNREAD_VARIABLE if place.mentions[variable.name] <= 1 else _READ_VARIABLE
        cost *= regret == _READ_VARIABLE
    else:
        cost, order, regret = (
            _CONSTANT if variable.declared.flags & STATIC else _FIELD,
            -len(place.variables) + away,
            0.0,
        )
    mention = re.search(rf"\b(\w+)\s+(?:the\s+)?{re.escape(variable.name)}\b", hint.prose)
    return Offer(
        Var(variable.name, variable.type, is_input=True),
        words_of_name(variable.name) | _role(mention[1] if mention else ""),
        own | words_of_type(variable.type),
        cost * (1 - named),
        regret + _NAMED_VARIABLE * named,
        order,
    )


def _in_spoken_order(offers: list[Offer], prose: str) -> list[Offer]:
    """Named variables change places, so that `divide total by parts` does not follow their declarations."""
    places = {
        offer: (not found[1], found.start())
        for offer in offers
        if isinstance(offer.value, Var) and offer.value.name != "a"
        if (found := re.search(rf"({_WHOLE})?(?<![\w$]){re.escape(offer.value.name)}(?![\w$])", prose))
    }
    orders = dict(zip(sorted(places, key=places.__getitem__), sorted(offer.order for offer in places)))
    return [replace(offer, order=orders.get(offer, offer.order)) for offer in offers]


def _literals(hint: Hint) -> Iterator[Offer]:
    for found in hint.literals:
        before = re.findall(r"\w+", hint.text[: found.position])[-1:]
        after = re.match(r"[\d.]*\s+(\w+)", hint.text[found.position :]) if found.type != STRING else None
        described = " ".join([found.roles, *(word for word in before if keywords_of(word)), after[1] if after else ""])
        if found.spoken and found.type == STRING and not found.roles:
            described += " url" if "://" in found.spoken else " zone" if "/" in found.spoken else " file pattern"
        yield Offer(
            literal(found.java, found.type),
            words_of_name(described) | _role("".join(before)),
            frozenset(keywords_of(found.spoken)),
            0.1 if found.roles else 0.0,
            _IMPLIED_VALUE if found.roles else _STATED_VALUE if found.spoken else _QUOTED_TEXT,
            _LITERAL_ORDER + found.position,
        )


def _role(word: str) -> frozenset[str]:
    """The word before a value tells what it is for."""
    return frozenset({word.lower()} & {"from", "to", "into", "with", "until", "since"})
