"""Bodies from the class's own members: accessors, constructors that assign, and calls that pass the work on."""

from __future__ import annotations

import heapq
import html
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate.lpn.fields import split_variable
from limner.engine.generate.lpn.methods import TOKEN, compact, has_modifier, renamed
from limner.engine.implement.stub import Candidate, Stub, likeness
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import parts, text_of, walk
from limner.engine.java.types import CLASS, CONSTRUCTOR, OBJECT, STATIC, VARARGS, VARIABLE, VOID, Method, Type

_QUOTED_CODE = re.compile(r"\{@code\s+([^{}]+)}|<(code|tt|pre)>(.*?)</\2>|`([^`]+)`", re.DOTALL)
_LINK = re.compile(r"#(\w+)")
_CALLS = ("method_invocation", "explicit_constructor_invocation", "object_creation_expression")
_MOST_CALLEES = 24
_MOST_RECEIVERS = 30
_FILLINGS = 5
_SIBLINGS_READ = 60
_OFFSETS = frozenset({"off", "offset", "start", "from", "begin", "pos"})
_LENGTHS = frozenset({"len", "length", "count", "end", "to", "size"})

Option = tuple[float, str]  # a cost, like a negative log-probability, and code


def from_fields(stub: Stub) -> Iterator[Candidate]:
    """Getters, setters, and constructors that store their parameters."""
    method = stub.fields
    related = stub.related_fields(method.name) if method.returns else dict.fromkeys(stub.field_types, 0.0)
    documented = split_words(method.doc)

    def fit(field: str, type_: str, parameter: str = "") -> float:
        words = split_words(field)
        named = max(related[field], likeness(words, split_words(parameter)), 0.4 * likeness(words, documented))
        return 0.7 * named + 0.3 * (stub.field_types[field] == type_.replace("...", "[]"))

    if not method.parameters:
        for field in heapq.nlargest(3, related, lambda field: fit(field, method.returns)):
            if method.returns not in ("", "void") and (confidence := fit(field, method.returns)) >= 0.3:
                # A constant that only resembles the property is more often its key or its default than its value.
                is_lookalike = field.isupper() and related[field] < 1
                yield Candidate(f"return {field};", "field", confidence / 3 if is_lookalike else confidence)
        return
    if method.returns not in ("", "void") and not re.match(rf"{re.escape(stub.owner)}\b", method.returns):
        return
    free = [field for field in related if not field.isupper()]
    statements, total, passed = [], 0.0, []
    for type_, name in map(split_variable, method.parameters):
        field = max(free, key=lambda field: fit(field, type_, name), default="")
        if field and fit(field, type_, name) >= 0.3:
            free.remove(field)
            total += fit(field, type_, name)
            statements.append(f"{stub.owner if has_modifier(stub.method, 'static') else 'this'}.{field}={name};")
        else:
            passed.append(name)
    if statements and not (passed and method.returns):
        opening = f"super({','.join(passed)});" if passed else ""
        closing = "return this;" if method.returns not in ("", "void") else ""
        yield Candidate(opening + "".join(statements) + closing, "field", total / len(statements))


def from_javadoc(stub: Stub) -> Iterator[Candidate]:
    """Code that the Javadoc quotes, as in "the same as {@code size() == 0}"."""
    text = re.sub(r"\n\s*(?:\*|///)", "\n", stub.doc_comment)
    for quoted in _QUOTED_CODE.finditer(text):
        code = compact(html.unescape(quoted[1] or quoted[3] or quoted[4] or ""))
        if "(" in code and not code.endswith(";"):
            code = compact(f"{code};" if stub.fields.returns in ("", "void") else f"return {code};")
        if code.endswith(";"):
            yield Candidate(code, "javadoc", 1.0)


class Delegation:
    """Calls to an overload, to the superclass, or to a like-named method of a field or a parameter."""

    def __init__(self, stub: Stub, resolver: Resolver) -> None:
        self._stub, self._resolver, self._index = stub, resolver, resolver.index
        self._scope = resolver.scope_at(stub.inside)
        self._returns = resolver.return_type(self._scope)
        self._this = resolver.this_type(self._scope)
        variables = {variable.name: variable.type for variable in resolver.variables(self._scope)}
        self._parameters = {name: variables[name] for name in stub.parameters if name in variables}
        self._fields = {name: type_ for name, type_ in variables.items() if name not in self._parameters}
        self._words = split_words(stub.fields.name)
        self._documented = set(split_words(stub.fields.doc))
        self._linked = set(_LINK.findall(stub.doc_comment))

    def candidates(self, budget: Budget) -> Iterator[Candidate]:
        for cost, receiver, method in heapq.nsmallest(_MOST_CALLEES, self._callees(), key=lambda callee: callee[0]):
            if budget.spent():
                return
            for more, arguments in self._arguments(method, receiver):
                call = (
                    f"{receiver}({arguments});"
                    if method.name == CONSTRUCTOR
                    else f"{receiver}{method.name}({arguments});"
                )
                if self._returns != VOID:
                    call = f"return {call}" if self._gives_result(method) else f"{call}return this;"
                yield Candidate(call, "delegation", math.exp(-cost - more))

    def _callees(self) -> Iterator[tuple[float, str, Method]]:
        """Each with its cost, and what is written before its name."""
        name = self._stub.fields.name if self._stub.fields.returns else CONSTRUCTOR
        own_types = tuple(_erased(type_) for type_ in self._parameters.values())
        parent = self._resolver.superclass(self._this)
        if name == CONSTRUCTOR:
            receivers = [(0.1, "this", self._this), (0.0, "super", parent)]
        else:
            receivers = [(0.0, "", self._this), (0.5, "super.", parent)]
            receivers += [(0.3, f"{variable}.", type_) for variable, type_ in self._parameters.items()]
            related = self._stub.related_fields(name)
            for field in sorted(self._fields, key=lambda field: -related.get(field, 0))[:_MOST_RECEIVERS]:
                written = f"{field}."
                receivers.append((0.4 - 0.4 * related.get(field, 0) + field.isupper(), written, self._fields[field]))
            if self._returns.name in self._index and not self._returns.dims:
                diamond = "<>" if self._returns.args else ""
                for method in self._index.methods_of(self._returns, CONSTRUCTOR):
                    yield 1.0, f"new {self._returns.simple_name}{diamond}", method
        for cost, receiver, type_ in receivers:
            if type_.is_primitive or not type_.is_known:
                continue
            for method in self._index.methods_of(type_, name if name == CONSTRUCTOR or receiver == "super." else None):
                itself = (
                    method.name == name and receiver in ("", "this") and tuple(map(_erased, method.params)) == own_types
                )
                if itself or (method.name == CONSTRUCTOR) != (name == CONSTRUCTOR):
                    continue
                if receiver == "" and self._scope.static and not method.flags & STATIC:
                    continue
                naming = 0.0 if method.name == name else self._naming(method, receiver)
                fluent = self._returns.name == self._this.name and not self._scope.static
                if (
                    naming < 2.5
                    and (fluent or self._gives_result(method))
                    and self._resolver.accessible(method, self._scope)
                ):
                    lost = self._returns == VOID and method.returns != VOID and name != CONSTRUCTOR
                    yield cost + naming + 0.3 * lost + 0.5 * (method.owner == OBJECT.name), receiver, method

    def _naming(self, method: Method, receiver: str) -> float:
        words = split_words(method.name)
        named = max(likeness(self._words, words), likeness(self._words, words + split_words(receiver)))
        documented = 0.5 * sum(word in self._documented for word in words) / max(1, len(words))
        return 0.5 + 2.5 * (1 - max(named, documented, 0.8 * (method.name in self._linked)))

    def _gives_result(self, method: Method) -> bool:
        return self._returns == VOID or (method.returns != VOID and self._fits(method.returns, self._returns))

    def _fits(self, given: Type, wanted: Type) -> bool:
        """Generous with type variables, since the compiler has the last word."""
        is_open = VARIABLE in (given.kind, wanted.kind) and given.dims == wanted.dims and not wanted.is_primitive
        return is_open or self._index.assignable(_erased(given), _erased(wanted))

    def _arguments(self, method: Method, receiver: str) -> list[Option]:
        """The cheapest ways to fill the method's parameters. Leaving one of the stub's own unused costs most."""
        names = method.param_names or ("",) * len(method.params)
        own = set(self._parameters) - {receiver.rstrip(".")}
        fillings: list[tuple[float, tuple[str, ...], frozenset[str]]] = [(0.0, (), frozenset())]
        for place, (type_, name) in enumerate(zip(method.params, names)):
            options = [
                (cost, code, own.intersection(TOKEN.findall(code))) for cost, code in self._options(type_, name, place)
            ]
            if method.flags & VARARGS and place == len(names) - 1:
                options += [(0.3, "", set())]
                options += [
                    (0.3, one, {one})
                    for one in own
                    if self._fits(self._parameters[one], type_.with_dims(type_.dims - 1))
                ]
            longer = (
                (so_far + cost + 1.5 * (code in given and code in own), (*given, code), used | uses)
                for so_far, given, used in fillings
                for cost, code, uses in options
            )
            fillings = heapq.nsmallest(4 * _FILLINGS, longer, key=lambda one: (one[0] - 2 * len(one[2]), one[1]))
        found = [(cost + 2 * len(own - used), ",".join(filter(None, given))) for cost, given, used in fillings]
        return sorted(found)[:_FILLINGS]

    def _options(self, wanted: Type, name: str, place: int) -> Iterator[Option]:
        words = split_words(name)
        for own_place, (parameter, type_) in enumerate(self._parameters.items()):
            unlike = 1 - likeness(words, split_words(parameter))
            if self._fits(type_, wanted):
                yield 0.25 * unlike + 0.05 * abs(own_place - place) + 0.2 * (type_.name != wanted.name), parameter
            elif wanted.name == "int" and _LENGTHS.intersection(words) and not type_.is_primitive:
                yield 0.4, f"{parameter}.length" if type_.dims else f"{parameter}.length()"
            elif not type_.is_primitive and not wanted.is_primitive:
                yield from self._conversions(parameter, type_, wanted)
            for code, count in self._precedents[wanted.name, type_.name].items():
                yield 0.3 + 0.3 / count, renamed(code, {"$": parameter})
        for code, count in self._precedents[wanted.name, f"for {name}"].items():
            yield 0.2 + 0.4 / count, code
        for field, type_ in self._fields.items():
            if type_.name == wanted.name and type_.dims == wanted.dims:
                yield 1.6 - 1.3 * likeness(words, split_words(field)), field
        if not self._scope.static and wanted != OBJECT and self._index.assignable(self._this, wanted):
            yield 0.5, "this"
        if not wanted.is_primitive:
            yield 0.8, "null"
        elif wanted.name == "boolean":
            yield from ((0.6, "false"), (0.7, "true"))
        else:
            yield from ((0.3 if _OFFSETS.intersection(words) else 0.9, "0"), (1.4, "-1"), (1.5, "1"))

    def _conversions(self, parameter: str, given: Type, wanted: Type) -> Iterator[Option]:
        for method in self._index.methods_of(given):
            if not method.params and method.returns == wanted and method.needs_receiver and method.name != "toString":
                yield 0.6 if method.name.startswith("to") else 1.2, f"{parameter}.{method.name}()"
        for method in self._index.methods_of(wanted, CONSTRUCTOR):
            if len(method.params) == 1 and method.params[0].name == given.name:
                yield 0.7, f"new {wanted.simple_name}({parameter})"

    @cached_property
    def _precedents(self) -> dict[tuple[str, str], dict[str, int]]:
        """How often the siblings pass each expression, by the type wanted and by what the expression is made from.

        That is the type of the one parameter that it uses, written `$`, or else the name that it is passed for.
        """
        found: dict[tuple[str, str], dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for sibling in [one for one in self._stub.siblings if one.body.count(";") <= 2][:_SIBLINGS_READ]:
            own = {split_variable(parameter)[1] for parameter in sibling.fields.parameters}
            for call in (node for node in walk(sibling.node) if node.type in _CALLS):
                arguments = parts(call.child_by_field_name("arguments"))
                if all(text_of(one) in own for one in arguments) or not (method := self._resolver.method_of(call)):
                    continue
                for argument, type_, name in zip(arguments, method.params, method.param_names or [""] * len(arguments)):
                    code = compact(text_of(argument))
                    used = {text_of(node): node for node in walk(argument) if text_of(node) in own}
                    if not used and name:
                        found[type_.name, f"for {name}"][code] += 1
                    elif len(used) == 1 and code not in own:
                        ((variable, node),) = used.items()
                        found[type_.name, self._resolver.type_of(node).name][renamed(code, {variable: "$"})] += 1
        return found


def _erased(type_: Type) -> Type:
    return type_._replace(args=()) if type_.kind == CLASS else type_
