"""Arguments for a delegating call: concretisation's operands, and what overloads usually leave out."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from limner.engine.english.words import split_words
from limner.engine.generate.lpn.methods import compact, renamed
from limner.engine.generate.request import Resources
from limner.engine.implement.stub import Stub
from limner.engine.java.lexer import TOKEN
from limner.engine.java.syntax import parts, text_of, walk
from limner.engine.java.types import OBJECT, VARARGS, Method, Type
from limner.engine.sketch.concretise.context import Context, Offer
from limner.engine.sketch.concretise.conversions import Conversions
from limner.engine.sketch.concretise.holes import Hole
from limner.engine.sketch.concretise.operands import Operands
from limner.engine.sketch.emit.naming import words_of_name
from limner.engine.sketch.emit.render import render
from limner.engine.sketch.grammar import Call
from limner.engine.sketch.program import Do, Var

_CALLS = ("method_invocation", "explicit_constructor_invocation", "object_creation_expression")
_FILLINGS = 4
_SIBLINGS_READ = 60
_MOST_FIELDS = 30
_OFFSETS = frozenset({"off", "offset", "start", "from", "begin", "pos"})
_LENGTHS = frozenset({"len", "length", "count", "end", "to", "size"})
# Costs, in nats.
_PARAMETER, _FIELD, _UNUSED, _PASSED_TWICE, _OUT_OF_PLACE = 0.4, 1.2, 2.0, 1.5, 0.05

Priced = tuple[float, str]


def _conversions(resources: Resources) -> Conversions:
    return Conversions(resources.workspace.types())


class Filling:
    def __init__(self, stub: Stub, resources: Resources) -> None:
        self._stub = stub
        fields = [one for one in stub.place.variables if one.name not in stub.parameters][:_MOST_FIELDS]
        priced = [(name, type_, _PARAMETER) for name, type_ in stub.parameter_types.items()]
        priced += [(field.name, field.type, _FIELD) for field in fields]
        offers = tuple(Offer(Var(name, type_, True), words_of_name(name), cost=cost) for name, type_, cost in priced)
        context = Context(stub.resolver.index, offers, accessible=lambda one: stub.resolver.accessible(one, stub.scope))
        self._operands = Operands(context, resources.shared(_conversions), lambda call, slot: ())
        self._known: dict[Hole, list[Priced]] = {}

    def arguments(self, method: Method, receiver: str) -> list[Priced]:
        """The cheapest ways to fill the method's parameters. Leaving one of the stub's own unused costs most."""
        names = method.param_names or ("",) * len(method.params)
        places = {name: place for place, name in enumerate(self._stub.parameters) if name != receiver}
        fillings: list[tuple[float, tuple[str, ...], frozenset[str]]] = [(0.0, (), frozenset())]
        for place, (type_, name) in enumerate(zip(method.params, names)):
            options = self._options(Hole(type_, name))
            if method.flags & VARARGS and place == len(names) - 1:
                singles = self._options(Hole(type_.with_dims(type_.dims - 1), name))
                options = [*options, (0.3, ""), *((0.3, code) for _, code in singles if code in places)]
            longer = (
                (
                    so_far + cost + (_OUT_OF_PLACE * abs(places[code] - place) if code in places else 0) + twice,
                    (*given, code),
                    used.union(places.keys() & TOKEN.findall(code)),
                )
                for so_far, given, used in fillings
                for cost, code in options
                for twice in [_PASSED_TWICE * (code in given and code in places)]
            )
            fillings = heapq.nsmallest(4 * _FILLINGS, longer, key=lambda one: (one[0] - _UNUSED * len(one[2]), one[1]))
        left = ((cost + _UNUSED * (len(places) - len(used)), given) for cost, given, used in fillings)
        return sorted((cost, ",".join(filter(None, given))) for cost, given in left)[:_FILLINGS]

    def _options(self, hole: Hole) -> list[Priced]:
        if hole not in self._known:
            found = self._operands.options(hole, {}, (), Call(""), 0, lambda name, _: name)
            priced = [(one.cost, render((Do(one.value),), set())[0][:-1]) for one in found if not one.setup]
            costs: dict[str, float] = {}
            for cost, code in sorted([*priced, *self._customary(hole)]):
                costs.setdefault(compact(code), max(0.0, cost))
            self._known[hole] = [(cost, code) for code, cost in costs.items()]
        return self._known[hole]

    def _customary(self, hole: Hole) -> Iterator[Priced]:
        stub, wanted, words = self._stub, hole.type, split_words(hole.name)
        for parameter, type_ in stub.parameter_types.items():
            if wanted.name == "int" and _LENGTHS.intersection(words) and not type_.is_primitive:
                yield 0.4, f"{parameter}.length" if type_.dims else f"{parameter}.length()"
            for code, count in self._precedents[wanted.name, type_.name].items():
                yield 0.3 + 0.3 / count, renamed(code, {"$": parameter})
        for code, count in self._precedents[wanted.name, f"for {hole.name}"].items():
            yield 0.2 + 0.4 / count, code
        if not stub.scope.static and wanted != OBJECT and stub.resolver.index.assignable(stub.this, wanted):
            yield 0.5, "this"
        yield from _defaults(wanted, words)

    @cached_property
    def _precedents(self) -> dict[tuple[str, str], Counter[str]]:
        """How often the siblings pass each expression, by the type wanted and by what the expression is made from.

        That is the type of the one parameter that it uses, written `$`, or else the name that it is passed for.
        """
        resolver = self._stub.resolver
        found: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for sibling in [one for one in self._stub.siblings if one.body.count(";") <= 2][:_SIBLINGS_READ]:
            own = sibling.hidden
            for call in (node for node in walk(sibling.node) if node.type in _CALLS):
                arguments = parts(call.child_by_field_name("arguments"))
                if all(text_of(one) in own for one in arguments) or not (method := resolver.method_of(call)):
                    continue
                for argument, type_, name in zip(arguments, method.params, method.param_names or [""] * len(arguments)):
                    code = compact(text_of(argument))
                    used = {text_of(node): node for node in walk(argument) if text_of(node) in own}
                    if not used and name:
                        found[type_.name, f"for {name}"][code] += 1
                    elif len(used) == 1 and code not in own:
                        ((variable, node),) = used.items()
                        found[type_.name, resolver.type_of(node).name][renamed(code, {variable: "$"})] += 1
        return found


def _defaults(wanted: Type, words: list[str]) -> list[Priced]:
    if not wanted.is_primitive:
        return [(0.8, "null")]
    if wanted.name == "boolean":
        return [(0.6, "false"), (0.7, "true")]
    return [(0.3 if _OFFSETS.intersection(words) else 0.9, "0"), (1.4, "-1"), (1.5, "1")]
