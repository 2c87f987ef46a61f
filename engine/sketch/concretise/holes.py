"""The values that could fill one typed hole, each with its cost."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from limner.engine.java.generics import bound, settle, unbox
from limner.engine.java.resolve.overloads import Bindings
from limner.engine.java.types import STRING, Type
from limner.engine.sketch.concretise.context import Context, Offer
from limner.engine.sketch.concretise.conversions import Conversions
from limner.engine.sketch.emit.naming import affinity, roles_of, words_of_name
from limner.engine.sketch.program import Expr, Let, Text, Var, literal

PLACEHOLDER = 3.0
_NAME_MATCH = 0.6
_USED_AGAIN = 2.6
_OUT_OF_ORDER = 0.5
_LITERAL_AS_SUBJECT = 1.4
_IMPLIED_LITERAL_ELSEWHERE = 1.5
_TEXT_AS_REGEX = 0.6
_SAYS_REGEX = ("regex", "regexp", "regular", "pattern", "match")
_REGEX_SYMBOL = re.compile(r'"[.|*+?^$]"')


class Option(NamedTuple):
    """`setup` has to run before `value` is used."""

    value: Expr
    cost: float
    bindings: Bindings
    offer: Offer | None = None
    setup: Let | None = None


class Hole(NamedTuple):
    type: Type
    name: str = ""
    copying: bool = True


def offered(
    context: Context, conversions: Conversions, hole: Hole, bindings: Bindings, used: Collection[Offer]
) -> Iterator[Option]:
    """The place's variables and the hint's literals. A cost is net of the regret that using the offer saves."""
    roles = roles_of(words_of_name(hole.name))
    for offer in context.offers:
        value = _spelled_for(offer, hole)
        fit = conversions.fit(
            context.index, value, hole.type, bindings, offer.words, copying=hole.copying, hole=hole.name
        )
        if fit is None:
            continue
        likeness = affinity(hole.name, offer.words)
        cost = fit.cost + offer.cost - _NAME_MATCH * likeness + (_USED_AGAIN if offer in used else -offer.regret)
        cost += _OUT_OF_ORDER * any(
            other.order > offer.order and other.value.type == offer.value.type for other in used
        )
        if offer.is_literal:
            cost += _LITERAL_AS_SUBJECT * ("subject" in roles)
            cost += _TEXT_AS_REGEX * (hole.name == "regex" and context.words.isdisjoint(_SAYS_REGEX))
            cost += _IMPLIED_LITERAL_ELSEWHERE * (offer.cost > 0 and likeness <= 0)
        yield Option(fit.value, cost, fit.bindings, offer)


def placeholder(hole: Hole, bindings: Bindings, name: str) -> Option:
    """A marked local, for a value that nothing supplies."""
    var = Var(name, bound(settle(hole.type, bindings)))
    return Option(var, PLACEHOLDER, bindings, setup=Let(var, zero_of(var.type), "TODO: supply this value"))


def zero_of(type_: Type) -> Text:
    return literal("null" if not type_.is_primitive else "false" if type_.name == "boolean" else "0", type_)


def _spelled_for(offer: Offer, hole: Hole) -> Expr:
    """A one-character string also serves as a `char`, and is escaped where a regular expression is wanted."""
    value = offer.value
    if not (isinstance(value, Text) and value.type == STRING and isinstance(text := value.parts[0], str)):
        return value
    if (
        unbox(hole.type).name == "char"
        and not hole.type.dims
        and re.fullmatch(r'"(\\.|[^\\\U00010000-\U0010ffff])"', text)
    ):
        return literal("'" + text[1:-1].replace("'", "\\'").replace('\\"', '"') + "'", unbox(hole.type))
    if hole.name == "regex" and _REGEX_SYMBOL.fullmatch(text):
        return literal(f'"\\\\{text[1]}"', STRING)
    return value
