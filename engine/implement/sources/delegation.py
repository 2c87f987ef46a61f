"""One call that passes the work on: to an overload, the superclass, or a like-named method of a field or parameter."""

from __future__ import annotations

import heapq
import math
import re
from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate.lpn.fields import split_variable
from limner.engine.implement.members.filling import Filling
from limner.engine.implement.names import likeness
from limner.engine.implement.sources import PROJECT, Candidate, Tools
from limner.engine.implement.stub import Stub
from limner.engine.java.syntax import doc_comment
from limner.engine.java.types import CLASS, CONSTRUCTOR, OBJECT, STATIC, VARIABLE, VOID, Method, Type

ROUND = PROJECT
_LINK = re.compile(r"#(\w+)")
_MOST_CALLEES = 12
_MOST_RECEIVERS = 30


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    callees, filling = _Callees(stub), Filling(stub, tools.resources)
    for cost, receiver, method in heapq.nsmallest(_MOST_CALLEES, callees.all(), key=lambda callee: callee[0]):
        if budget.spent():
            return
        for more, arguments in filling.arguments(method, receiver.rstrip(".")):
            call = f"{receiver}{method.name * (method.name != CONSTRUCTOR)}({arguments});"
            if stub.returns != VOID:
                call = f"return {call}" if callees.gives_result(method) else f"{call}return this;"
            yield Candidate(call, math.exp(-max(0.0, cost + more)), _documentation(stub, method))


def _documentation(stub: Stub, method: Method) -> str:
    """What one of the class's own methods says that it does."""
    wanted = stub.owner if method.name == CONSTRUCTOR else method.name, method.param_names
    for other in stub.siblings if method.owner == stub.this.name else ():
        if (other.fields.name, tuple(split_variable(one)[1] for one in other.fields.parameters)) == wanted:
            return other.fields.doc
    return ""


class _Callees:
    def __init__(self, stub: Stub) -> None:
        self._stub, self._resolver, self._index = stub, stub.resolver, stub.resolver.index
        self._scope, self._returns, self._this = stub.scope, stub.returns, stub.this
        self._parameters = stub.parameter_types
        self._fields = {name: type_ for name, type_, _ in stub.place.variables if name not in self._parameters}
        self._words = split_words(stub.name)
        self._documented = set(split_words(stub.description.summary))
        self._linked = set(_LINK.findall(doc_comment(stub.method)))

    def gives_result(self, method: Method) -> bool:
        """Generous with type variables, since the compiler has the last word."""
        given, wanted = method.returns, self._returns
        if VOID in (given, wanted):
            return wanted == VOID
        is_open = VARIABLE in (given.kind, wanted.kind) and given.dims == wanted.dims and not wanted.is_primitive
        return is_open or self._index.assignable(_erased(given), _erased(wanted))

    def all(self) -> Iterator[tuple[float, str, Method]]:
        """Each with its cost, and what is written before its name."""
        name = CONSTRUCTOR if self._stub.is_constructor else self._stub.name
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
                    yield 1.0, f"new {self._returns.name}{diamond}", method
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
                    and (fluent or self.gives_result(method))
                    and self._resolver.accessible(method, self._scope)
                ):
                    lost = self._returns == VOID and method.returns != VOID and name != CONSTRUCTOR
                    yield cost + naming + 0.3 * lost + 0.5 * (method.owner == OBJECT.name), receiver, method

    def _naming(self, method: Method, receiver: str) -> float:
        words = split_words(method.name)
        named = max(likeness(self._words, words), likeness(self._words, words + split_words(receiver)))
        documented = 0.5 * sum(word in self._documented for word in words) / max(1, len(words))
        return 0.5 + 2.5 * (1 - max(named, documented, 0.8 * (method.name in self._linked)))


def _erased(type_: Type) -> Type:
    return type_._replace(args=()) if type_.kind == CLASS else type_
