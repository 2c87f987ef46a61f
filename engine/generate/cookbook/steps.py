"""A recipe as one step of a longer hint."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.generate.hint.parse import parse_hint
from limner.engine.generate.request import Request
from limner.engine.generate.sketching.candidates import Matcher
from limner.engine.generate.sketching.inputs import Position
from limner.engine.java.types import VOID, Type
from limner.engine.sketch.concretise.endings import without_returns
from limner.engine.sketch.emit.naming import name_for, name_for_type, unused_name
from limner.engine.sketch.emit.render import render
from limner.engine.sketch.emit.tidy import inline_into, names_in
from limner.engine.sketch.emit.unwrapping import without_detours
from limner.engine.sketch.program import Let, Program, Return, Text, Var, inside, put
from limner.engine.snippet.statements import Statements, is_primary

_LEAST_CHANCE = 0.2
_NAME = re.compile(r"[\w$]+")


class Step(NamedTuple):
    """`value` is an expression for after `statements`, which may be empty; None if the step only acts.

    A step that changes what it was given in place has that for its value.
    """

    statements: str
    value: str | None
    type: Type
    chance: float
    unexplained: tuple[str, ...] = ()


def recipe_step(
    request: Request,
    text: str,
    given: tuple[str, Type] | None,
    wanted: Type | None,
    budget: Budget,
    taken: Set[str] = frozenset(),
) -> list[Step]:
    """The recipes for one clause, likeliest first. Each evaluates `given`, the previous step's result, once.

    `wanted` is the type that the value must have, or None for any. `taken` has the locals of earlier steps.
    """
    link = Var("", given[1], is_input=True) if given else None
    matcher = Matcher(request, parse_hint(text), Position(link, wanted or VOID))
    steps = []
    for match, chance in matcher.ranked(matcher.from_cookbook(budget), budget):
        program = match.concrete.program
        if chance >= _LEAST_CHANCE and not match.missing and (link is None or link in inside(program.body)):
            written = _written(program, link, given[0] if given else "", request.place.taken | taken)
            steps += [Step(*parts, chance, match.unexplained) for parts in written]
    return steps


def _written(program: Program, link: Var | None, given: str, taken: Set[str]) -> Iterator[tuple[str, str | None, Type]]:
    """Nothing for a program that returns from its middle."""
    body, result = program.body, program.result
    if link:
        local = Var(given, link.type, is_input=True)
        if not _NAME.fullmatch(given):
            local = Var(unused_name(name_for_type(link.type), names_in(body)), link.type)
        body = put(body, {link: local})
        if result == VOID and _changes_in_place(program, link):
            body, result = (*body, Return(local)), link.type
        if not local.is_input:
            body = inline_into([Let(local, Text((given,), link.type, is_primary(given)))], body)
    program = without_detours(Program((), body, result))
    ended, last = without_returns(program), program.body[-1]
    if ended is None:
        return
    if result == VOID:
        yield "\n".join(render(ended, taken)), None, VOID
        return
    if not isinstance(last, Return):
        returned = next(node.value for node in inside(last) if isinstance(node, Return) and node.value)
        var = Var(unused_name(name_for(returned, result), names_in(body), "result"), result)
        *before, final = without_returns(program, target=var) or ()
        program = Program((), (*before, Let(var), final, Return(var)), result)
    code = "\n".join(render(program.body, taken))
    parsed = Statements(code)
    if parsed.nodes:
        start = parsed.start(parsed.nodes[-1])
        yield code[:start].rstrip(), code[start:].removeprefix("return ").removesuffix(";"), result


def _changes_in_place(program: Program, link: Var) -> bool:
    """Whether the program works on a collection or an array, and on nothing else."""
    others = [node for node in inside(program.body) if isinstance(node, Var) and node.is_input and node is not link]
    is_container = bool(link.type.dims) or link.type.name.startswith("java.util.")
    prints = any(isinstance(node, str) and node in (".out", ".err") for node in inside(program.body))
    return is_container and not prints and all(other.type.is_primitive for other in others)
