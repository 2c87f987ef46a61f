"""A Javadoc's `@throws X if ...` as a check at the top of the body."""

from __future__ import annotations

import re
from functools import cached_property

from limner.engine.budget import Budget
from limner.engine.implement.description import Throws
from limner.engine.implement.sources import Tools
from limner.engine.implement.sources.hints import answers
from limner.engine.implement.stub import Stub
from limner.engine.java.syntax import JavaFile
from limner.engine.java.types import Type
from limner.engine.snippet.place import Place

_LEAST_CHANCE = 0.6
_MARK = "/// guard"
_OPENING_CALL = re.compile(r"(?:super|this)\(.*?\);\n?", re.DOTALL)
# A call throws these by itself, and nobody checks for them first.
_FROM_CALLS = re.compile(
    r"(?:NullPointer|\w*OutOfBounds|NumberFormat|ClassCast|Security|Arithmetic|ArrayStore)Exception"
)


class Guards:
    """`unmet` names an exception that the Javadoc promises and that no guard could be written for."""

    def __init__(self, stub: Stub, tools: Tools, budget: Budget) -> None:
        self._stub, self._tools, self._budget = stub, tools, budget
        self._written: dict[Throws, str] = {}
        self.unmet = ""

    def around(self, code: str) -> str | None:
        """The body with the guards that it lacks. None if one of them is not understood."""
        passes_on = re.search(rf"(?<![\w$])(?:this|super|{re.escape(self._stub.name)})\(", code)
        guards = []
        for throws in self._stub.description.throws:
            name = throws.exception.rpartition(".")[2]
            if name in code or not throws.condition or not self._is_unchecked(throws.exception):
                continue
            if (passes_on and code.count(";") == 1) or (_FROM_CALLS.fullmatch(name) and self._is_left_to_calls(code)):
                continue
            if not (guard := self._guard(throws)):
                self.unmet = name
                return None
            guards.append(guard + "\n")
        opening = found.end() if (found := _OPENING_CALL.match(code)) else 0
        return code[:opening] + "".join(guards) + code[opening:]

    def _is_unchecked(self, exception: str) -> bool:
        """A checked one comes from what the body calls."""
        resolver = self._stub.resolver
        known = resolver.class_named(exception, self._stub.scope)
        names = [known.name] if known else [exception, *resolver.index.named(exception)]
        return any(resolver.index.extends(Type(name), "java.lang.RuntimeException") for name in names)

    def _is_left_to_calls(self, code: str) -> bool:
        """A collection takes a null without a word."""
        return "(" in code and not re.search(r"\.(?:add|put|set|push|offer)\w*\(|^super\(", code)

    def _guard(self, throws: Throws) -> str:
        if throws not in self._written:
            condition = re.sub(r"(?i)^(?:thrown |is thrown )?(?:if|when|in case) ", "", throws.condition)
            text = f"throw {throws.exception} if {condition}"
            found = answers(self._place, text, self._tools, self._budget) if self._place else []
            checks = [one for one in found if re.match(r"if \(.*\bthrow |[\w.]*requireNonNull\(", one.code, re.DOTALL)]
            best = max(checks, key=lambda one: one.chance, default=None)
            self._written[throws] = best.code if best and best.chance >= _LEAST_CHANCE else ""
        return self._written[throws]

    @cached_property
    def _place(self) -> Place | None:
        """At the top of a body that goes on, so that nothing has to be returned."""
        file, start = self._stub.file, self._stub.place.start
        text = f"{file.text[:start]}\n{_MARK}\nthrow null;\n{file.text[self._stub.place.end :]}"
        return self._tools.checker.place(JavaFile(text, file.path), start + 1, start + 1 + len(_MARK))
