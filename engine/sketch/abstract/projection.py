"""From a program to its sketch, and to the sketches of its short chains of calls."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from limner.engine.java.types import STRING, Method, Type
from limner.engine.sketch.grammar import Branch, Call, Catch, Lambda, Loop, Sketch, Step, Try, calls_of
from limner.engine.sketch.labels import is_jdk_class
from limner.engine.sketch.program import (
    Attempt,
    Block,
    Do,
    Function,
    If,
    Invoke,
    Let,
    Reference,
    Repeat,
    Return,
    Text,
    Var,
    assigned_by,
    inside,
)

Use = Invoke | Reference
# How a call is written in a sketch; None leaves it out.
Spelling = Callable[[Use], str | None]

LONGEST_CHAIN = 6


def signature_of(use: Use) -> str | None:
    return use.method.signature if use.method else None


def is_jdk(method: Method) -> bool:
    return is_jdk_class(method.owner)


def with_operands(use: Use) -> str:
    """The call with its variables and constants, for the baseline that learns programs instead of sketches."""

    def spell(operand: object) -> str:
        if isinstance(operand, Text) and len(operand.parts) == 1 and isinstance(operand.parts[0], str):
            return operand.parts[0][:20]
        return operand.name if isinstance(operand, Var) else "_"

    operands = (use.target, *use.args) if isinstance(use, Invoke) else (use.target,)
    return " ".join([signature_of(use) or "", *(spell(o) for o in operands if not isinstance(o, Type))])


def sketch_of(body: Block, spell: Spelling = signature_of) -> Sketch:
    """Control structures that hold no call are left out."""
    return tuple(_steps(body, spell))


def chains_of(body: Block, keep: Callable[[Use], bool]) -> list[set[int]]:
    """Groups of calls that are linked by data flow, each as the `id`s of its calls."""
    sources = _data_flow(body, keep)
    needed = {source for found in sources.values() for source in found}
    chains = []
    for sink in sources.keys() - needed:
        chain = [sink]
        for use in chain:
            chain.extend(source for source in sources[use] if source not in chain)
        chains.append(set(chain[:LONGEST_CHAIN]))
    return sorted(chains, key=lambda chain: min(map(list(sources).index, chain)))


def chain_sketch(body: Block, chain: set[int], spell: Spelling = signature_of) -> Sketch:
    """A chain with just the loops and branches that it runs itself."""
    return _essence(sketch_of(body, lambda use: spell(use) if id(use) in chain else None), whole=True)


def _steps(node: object, spell: Spelling) -> list[Step]:
    def under(*nodes: object) -> Sketch:
        return tuple(step for inner in nodes for step in _steps(inner, spell))

    match node:
        case Invoke():
            signature = spell(node)
            return [*under(node.target, *node.args), *([Call(signature)] if signature else [])]
        case Var() | Type() | str():
            return []
        case tuple():
            return list(under(*node))
        case Text():
            return list(under(*node.parts))
        case Let() | Do() | Return():
            return _steps(node.value, spell)
        case Reference():
            signature = spell(node)
            return [*under(node.target), *([Lambda((Call(signature),))] if signature else [])]
        case Function():
            body = under(node.body)
            return [Lambda(body)] if body else []
        case If():
            test, then, otherwise = under(node.condition), under(node.then), under(node.otherwise)
            return [Branch(tuple(calls_of(test)), then, otherwise)] if then or otherwise else list(test)
        case Repeat():
            head, body = under(node.head), under(node.body)
            if isinstance(node.head, Text) and " : " in node.head.parts:
                return [*head, *([Loop((), body)] if body else [])]
            return [Loop(tuple(calls_of(head)), body)] if head or body else []
        case Attempt():
            body = under(node.resources, node.body)
            catches = tuple(Catch(h.types[0].name, under(h.body)) for h in node.handlers if h.types)
            guarded = [Try(body, catches)] if body and catches else [*body, *(s for c in catches for s in c.body)]
            return [*guarded, *under(node.cleanup)]
    return []


def _data_flow(body: Block, keep: Callable[[Use], bool]) -> dict[int, list[int]]:
    """For each kept call, the calls that made its operands or last worked on them."""
    sources: dict[int, list[int]] = {}
    latest: dict[Var, list[int]] = {}

    def makers(operand: object) -> list[int]:
        match operand:
            case Var():
                return latest.get(operand, [])
            case Invoke() | Reference():
                return [id(operand)] if id(operand) in sources else []
            case Text():
                return [maker for part in operand.parts for maker in makers(part)]
            case Function():
                return makers(operand.body)
        return []

    for node in inside(body):
        if isinstance(node, (Invoke, Reference)) and keep(node):
            operands = (node.target, *node.args) if isinstance(node, Invoke) else (node.target,)
            sources[id(node)] = list(dict.fromkeys(maker for operand in operands for maker in makers(operand)))
            if isinstance(node.target, Var) and node.target.type != STRING:
                latest[node.target] = [id(node)]
        elif assigned := assigned_by(node):
            latest[assigned[0]] = makers(assigned[1])
    return sources


def _essence(sketch: Sketch, *, whole: bool = False) -> Sketch:
    steps: list[Step] = []
    for step in sketch:
        match step:
            case Try():
                steps += _essence(step.body + tuple(s for c in step.catches for s in c.body), whole=whole)
            case Branch(()):
                steps += _essence(step.then + step.otherwise, whole=whole and len(sketch) == 1)
            case Branch():
                steps.append(Branch(step.condition, _essence(step.then), _essence(step.otherwise)))
            case Loop(()) if whole and len(sketch) == 1:
                steps += _essence(step.body, whole=True)
            case Loop():
                steps.append(Loop(step.condition, _essence(step.body)))
            case _:
                steps.append(step)
    return tuple(step for step, _ in groupby(steps))
