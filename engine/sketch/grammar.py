"""The sketch grammar of Murali et al., plus lambdas. A sketch has calls and control flow, but no names or constants."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True, slots=True)
class Call:
    """Spelled `java.io.FileReader.new(java.io.File)`: the declaring class and erased parameters, joined by commas."""

    signature: str

    @property
    def owner(self) -> str:
        return self.signature.partition("(")[0].rpartition(".")[0]

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0].rpartition(".")[2]

    @property
    def params(self) -> tuple[str, ...]:
        inside = self.signature.partition("(")[2][:-1]
        return tuple(inside.split(",")) if inside else ()


@dataclass(frozen=True, slots=True)
class Branch:
    condition: tuple[Call, ...]
    then: Sketch
    otherwise: Sketch


@dataclass(frozen=True, slots=True)
class Loop:
    condition: tuple[Call, ...]
    body: Sketch


@dataclass(frozen=True, slots=True)
class Catch:
    exception: str
    body: Sketch


@dataclass(frozen=True, slots=True)
class Try:
    """Has at least one catch: resources and `finally` blocks are plain steps."""

    body: Sketch
    catches: tuple[Catch, ...]


@dataclass(frozen=True, slots=True)
class Lambda:
    """A lambda or method reference, never empty. It stands before the call that takes it."""

    body: Sketch


Step: TypeAlias = Call | Branch | Loop | Try | Lambda
Sketch: TypeAlias = tuple[Step, ...]  # the empty sketch is `skip`


def children(step: Step) -> tuple[Sketch, ...]:
    match step:
        case Branch():
            return step.condition, step.then, step.otherwise
        case Loop():
            return step.condition, step.body
        case Try():
            return step.body, *(catch.body for catch in step.catches)
        case Lambda():
            return (step.body,)
    return ()


def steps_of(sketch: Sketch) -> Iterator[Step]:
    """Every step, outer before inner, in the order of the text."""
    stack = list(reversed(sketch))
    while stack:
        yield (step := stack.pop())
        for child in reversed(children(step)):
            stack.extend(reversed(child))


def calls_of(sketch: Sketch) -> list[Call]:
    return [step for step in steps_of(sketch) if isinstance(step, Call)]


def to_json(sketch: Sketch) -> list[Any]:
    return [_step_to_json(step) for step in sketch]


def _step_to_json(step: Step) -> Any:
    match step:
        case Call():
            return step.signature
        case Branch():
            return {"if": to_json(step.condition), "then": to_json(step.then), "else": to_json(step.otherwise)}
        case Loop():
            return {"while": to_json(step.condition), "do": to_json(step.body)}
        case Try():
            return {"try": to_json(step.body), "catch": [[c.exception, to_json(c.body)] for c in step.catches]}
        case Lambda():
            return {"lambda": to_json(step.body)}


def from_json(steps: list[Any]) -> Sketch:
    return tuple(map(_step_from_json, steps))


def _step_from_json(step: Any) -> Step:
    if isinstance(step, str):
        return Call(step)
    if "if" in step:
        return Branch(tuple(map(Call, step["if"])), from_json(step["then"]), from_json(step["else"]))
    if "while" in step:
        return Loop(tuple(map(Call, step["while"])), from_json(step["do"]))
    if "try" in step:
        return Try(from_json(step["try"]), tuple(Catch(name, from_json(body)) for name, body in step["catch"]))
    return Lambda(from_json(step["lambda"]))


def show(sketch: Sketch) -> list[str]:
    """Indented lines, in the paper's notation."""
    return [line for step in sketch for line in _show_step(step)] or ["skip"]


def _show_step(step: Step) -> list[str]:
    def under(head: str, body: Sketch) -> list[str]:
        return [head, *("  " + line for line in show(body))]

    def test(keyword: str, condition: tuple[Call, ...]) -> str:
        return f"{keyword} ({'; '.join(call.signature for call in condition)})"

    match step:
        case Call():
            return [step.signature]
        case Branch():
            return under(test("if", step.condition), step.then) + under("else", step.otherwise)
        case Loop():
            return under(test("while", step.condition), step.body)
        case Try():
            catches = [line for c in step.catches for line in under(f"catch ({c.exception})", c.body)]
            return under("try", step.body) + catches
        case Lambda():
            return under("lambda", step.body)
