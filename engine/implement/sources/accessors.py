"""Getters and setters."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterator

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.generate.lpn.fields import split_variable
from limner.engine.implement.names import bare, likeness, property_words
from limner.engine.implement.sources import PROJECT, Candidate, Tools
from limner.engine.implement.stub import Stub

ROUND = PROJECT
_LEAST = 0.3
_NOT_THE_NAME = 0.8
_SHARED_WITH_ACCESSOR = 0.85  # `related_fields` gives this much to the one field that the property's other methods use


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    method = stub.fields
    if stub.is_constructor:
        return
    related, documented = stub.related_fields(stub.name), split_words(method.doc)
    verb = (split_words(stub.name) or [""])[0]
    is_accessor = verb in (("set", "with") if method.parameters else ("get", "is"))
    spellings = {bare(stub.name), *[bare("".join(map(str.capitalize, property_words(stub.name))))] * is_accessor}
    spellings |= {stub.name[3:]} if stub.name.startswith(("get", "set")) else set()

    def fit(field: str, type_: str, parameter: str = "") -> float:
        words = split_words(field)
        named = max(related[field], likeness(words, split_words(parameter)), 0.4 * likeness(words, documented))
        named = 1.0 if bare(field) in spellings else _NOT_THE_NAME * named
        return 0.7 * named + 0.3 * (stub.field_types[field] == type_.replace("...", "[]"))

    def explained(field: str) -> str:
        return stub.name if is_accessor and related[field] >= _SHARED_WITH_ACCESSOR else ""

    if not method.parameters:
        for field in heapq.nlargest(3, related, lambda field: fit(field, method.returns)):
            if method.returns != "void" and (confidence := fit(field, method.returns)) >= _LEAST:
                # A constant that only resembles the property is more often its key or its default than its value.
                is_lookalike = field.isupper() and related[field] < 1
                yield Candidate(f"return {field};", confidence / 3 if is_lookalike else confidence, explained(field))
    elif method.returns == "void" or re.match(rf"{re.escape(stub.owner)}\b", method.returns):
        free = [field for field in related if not field.isupper()]
        statements, fits, field = [], [], ""
        for type_, name in map(split_variable, method.parameters):
            field = max(free, key=lambda field: fit(field, type_, name), default="")
            if not field or fit(field, type_, name) < _LEAST:
                return
            free.remove(field)
            fits.append(fit(field, type_, name))
            statements.append(f"{stub.owner if stub.scope.static else 'this'}.{field}={name};")
        closing = "return this;" * (method.returns != "void")
        yield Candidate("".join(statements) + closing, sum(fits) / len(fits), explained(field))
