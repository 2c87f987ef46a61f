"""What a place and a hint offer to concretisation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from limner.engine.english.stems import keywords_of
from limner.engine.generate.account import Query
from limner.engine.generate.hint.parse import Hint
from limner.engine.java.generics import components
from limner.engine.java.resolve.resolver import Variable
from limner.engine.java.resolve.scope import Local
from limner.engine.java.types import OBJECT, STATIC, STRING, VOID, Type
from limner.engine.sketch.concretise.context import Context, Offer
from limner.engine.sketch.emit.naming import words_of_name
from limner.engine.sketch.program import Var, literal
from limner.engine.snippet.goal import Goal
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
_UNREAD_RESULT = 4.0
_ACCESSOR = 0.3
# Where there is no value at all, the hint is a question, and any answer to it has marked locals.
_MISSING_IN_A_QUESTION = 0.1
_LITERAL_ORDER = 10**9
# What follows these is worked on, so it comes first in a call: "subtract the discount from the price".
_WHOLE = r"\b(?:from|(?<!not )in) (?:the )?"


class Position(NamedTuple):
    """Of one step among others: the result of the step before it, and the type that it has to give, or void."""

    given: Var | None
    wanted: Type


def context_for(place: Place, query: Query, position: Position | None = None) -> Context:
    hint, words = query.hint, query.words
    variables = [_variable(place, variable, away, hint, words) for away, variable in enumerate(place.variables)]
    likeliest = sorted([*variables, *_accessors(place, words)], key=lambda offer: offer.cost - offer.regret)
    offers = [*_in_spoken_order(likeliest[:_MOST_VARIABLES], hint.prose), *_literals(hint)]
    if position and position.given:
        spoken = words_of_type(position.given.type)
        offers.insert(
            0, Offer(position.given, frozenset(), spoken, 0.0, _UNREAD_RESULT, -_LITERAL_ORDER, is_named=True)
        )
    resolver, scope, goal = place.resolver, place.scope, place.goal
    # A constructor may have other things to do before it sets its fields.
    is_waited_for = goal.type.is_known and (goal.kind != "assign" or goal.name in place.read_later)
    return Context(
        resolver.index,
        tuple(offers),
        position.wanted if position else goal.type if is_waited_for else VOID,
        words,
        resolver.this_type(scope),
        scope.static,
        place.is_last and goal.kind == "none" and not position,
        lambda member: resolver.accessible(member, scope),
        goal.kind in ("return", "declare") and not position,
        _goal_words(goal, query),
        1.0 if place.variables else _MISSING_IN_A_QUESTION,
    )


def _goal_words(goal: Goal, query: Query) -> frozenset[str]:
    """A result that is called `sorted` does not make any code sort, so most words for actions are left out."""
    own = set(keywords_of(goal.name) if goal.kind != "return" else ())
    is_named = re.search(rf"\b(?:in|into|to|as|it|set) (?:the )?{re.escape(goal.name)}\b", query.prose)
    return frozenset(word.stem for word in query.account.words if word.stem in own and (is_named or not word.is_known))


def _accessors(place: Place, words: frozenset[str]) -> Iterator[Offer]:
    """The class's own methods that take nothing, and that the hint names."""
    for method in place.resolver.index.methods_of(place.resolver.this_type(place.scope)):
        own = frozenset(keywords_of(method.name.removeprefix("get")))
        is_accessor = not method.params and method.returns != VOID and method.name not in (place.method_name, "new")
        is_usable = method.owner != OBJECT.name and (method.flags & STATIC or not place.scope.static)
        if is_accessor and is_usable and own and own <= words and not own <= _variable_words(place):
            value = Var(f"{method.name}()", method.returns, is_input=True)
            yield Offer(value, own, own | words_of_type(method.returns), _ACCESSOR, _NAMED_VARIABLE, is_field=True)


def _variable_words(place: Place) -> set[str]:
    return {word for variable in place.variables for word in keywords_of(variable.name)}


def words_of_type(type_: Type) -> frozenset[str]:
    names = [part.simple_name + " array" * bool(part.dims) for part in components(type_)]
    return frozenset(keywords_of(" ".join(names)))


def _variable(place: Place, variable: Variable, away: int, hint: Hint, words: frozenset[str]) -> Offer:
    own = frozenset(keywords_of(variable.name))
    named = len(own & words) / len(own) if own else 0.0
    if isinstance(variable.declared, Local):
        cost, order = _PER_PLACE_AWAY * min(away, 10), variable.declared.node.start_byte
        is_unread = place.mentions[variable.name] <= 1
        regret = _UNREAD_VARIABLE if is_unread and variable.name not in place.read_later else _READ_VARIABLE
        cost *= not is_unread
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
        is_named=variable.name != "a"
        and bool(re.search(rf"(?<![\w$]){re.escape(variable.name)}(?![\w$])", hint.prose)),
        is_field=not isinstance(variable.declared, Local),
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
            "" if found.roles and (found.spoken.isalpha() or not found.spoken) else found.spoken or found.java,
        )


def _role(word: str) -> frozenset[str]:
    """The word before a value tells what it is for."""
    return frozenset({word.lower()} & {"from", "to", "into", "with", "until", "since"})
