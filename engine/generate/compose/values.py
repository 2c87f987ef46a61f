"""What the composer builds: typed pieces of Java, each with the assumptions that led to it."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from limner.engine.generate.compose.assumptions import COSTS
from limner.engine.java.types import BOOLEAN, STRING, VOID, Type

# How loosely an expression binds.
PRIMARY, UNARY, PRODUCT, SUM, RELATION, AND, OR, CHOICE = range(8)
INDENT = "    "


class Stage(NamedTuple):
    """One operation of a stream. `body` is what it computes from `item`."""

    operation: str
    code: str
    item: Value
    body: Value | None = None


class Flow(NamedTuple):
    """The elements of `source`, after `stages`. `item` stands for one of them; `opening` starts the stream."""

    source: Value
    opening: str
    item: Value
    stages: tuple[Stage, ...] = ()
    is_copy: bool = False  # changing the source would change nothing that lasts
    separator: str = ""  # for the parts of a text, the code of what stood between them


class Reduction(NamedTuple):
    """How a value sums up a flow, so that it can do so group by group instead."""

    operation: str
    flow: Flow
    detail: str = ""  # a comparator or a separator


class Summary(NamedTuple):
    """How a value was made from a flow, so that a later word can still narrow the flow."""

    flow: Flow
    again: Callable[[Value], Value | None]


class Value(NamedTuple):
    """An expression, or statements if its type is void. Classes are spelled by their canonical names."""

    code: str
    type: Type
    assumed: tuple[str, ...] = ()
    cost: float = 0.0
    uses: frozenset[str] = frozenset()
    setup: tuple[str, ...] = ()  # statements that have to run first
    binding: int = PRIMARY
    words: tuple[str, ...] = ()  # what it is called
    opposite: tuple[str, int] | None = None  # a condition's negation, and how that binds
    store: tuple[str, str] | None = None  # the code before and after a new value for it
    constant: Decimal | str | None = None
    unit: str = ""  # of `amount`: percent, or a unit of time
    amount: Value | None = None
    adapt: Callable[[Type], Value | None] | None = None  # the same thing in another type, as for "now" or "empty"
    flow: Flow | None = None
    reduction: Reduction | None = None
    summary: Summary | None = None
    change: tuple[Value, Value] | None = None  # what a statement sets, and to what
    entry: tuple[Value, Value] | None = None  # the map and the key that it is read with
    keys: tuple[tuple[Value, bool], ...] = ()  # an order: each key, and whether it descends
    topic: Value | None = None  # what "it" means afterwards
    declares: tuple[Value, ...] = ()
    operator: str = ""  # the last one of a formula, or "then" after a step of its own; none in brackets
    jumps: bool = False
    origin: str = ""  # for an element, the code of its collection
    requires: Value | None = None  # the condition without which there is no such value

    def assuming(self, *assumed: str) -> Value:
        if not assumed:
            return self
        return self._replace(assumed=self.assumed + assumed, cost=self.cost + sum(map(COSTS.__getitem__, assumed)))

    def after(self, other: Value) -> Value:
        """With the assumptions of something that it was read from."""
        if not other.assumed:
            return self
        return self._replace(assumed=other.assumed + self.assumed, cost=self.cost + other.cost)

    def bare(self) -> Value:
        return self._replace(assumed=(), cost=0.0) if self.assumed else self

    def within(self, binding: int) -> str:
        """The code, in brackets unless it binds at least this tightly."""
        return self.code if self.binding <= binding else f"({self.code})"

    def call(self, member: str, type_: Type, *parts: Value, **fields: Any) -> Value:
        """`member` is what follows the dot."""
        return made(f"{self.within(PRIMARY)}.{member}", type_, self, *parts, **{"words": self.words} | fields)


def made(code: str, type_: Type, *parts: Value, **fields: Any) -> Value:
    assumed: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    cost, uses = 0.0, frozenset[str]()
    for part in parts:
        assumed += part.assumed
        cost += part.cost
        uses |= part.uses
        if part.requires:
            fields.setdefault("requires", part.requires)
        setup += tuple(line for line in part.setup if line not in setup)
    return Value(code, type_, assumed, cost, uses, setup, **fields)


def variable(name: str, type_: Type, words: tuple[str, ...], *, is_assignable: bool = False) -> Value:
    return Value(name, type_, uses=frozenset({name}), words=words, store=(f"{name} = ", "") if is_assignable else None)


def text(literal: str) -> Value:
    """`literal` is Java source, with its quotes."""
    return Value(literal, STRING, constant=literal[1:-1])


def relation(left: str, operator: str, right: str, *parts: Value) -> Value:
    contrary = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}[operator]
    opposite = f"{left} {contrary} {right}", RELATION
    return made(f"{left} {operator} {right}", BOOLEAN, *parts, binding=RELATION, opposite=opposite)


def negated(condition: Value) -> Value:
    code, binding = condition.opposite or (f"!{condition.within(UNARY)}", UNARY)
    return made(code, BOOLEAN, condition, binding=binding, opposite=(condition.code, condition.binding))


def both(left: Value, right: Value) -> Value:
    return _joined(left, right, AND)


def either(left: Value, right: Value) -> Value:
    return _joined(left, right, OR)


def are_rivals(left: Value, right: Value) -> bool:
    """Whether two conditions give one thing two values. `gold and silver customers` are then those that are either."""
    holder, _, constant = right.code.rpartition(" == ")
    return (
        bool(holder)
        and " " not in constant
        and left.binding != AND
        and left.code.rpartition(" == ")[0].endswith(holder)
    )


def _joined(left: Value, right: Value, binding: int) -> Value:
    def spelled(one: Value, other: Value, level: int) -> str:
        sides = (side.code if side.binding == level else side.within(RELATION) for side in (one, other))
        return (" && " if level == AND else " || ").join(sides)

    dual = AND + OR - binding
    opposite = spelled(negated(left), negated(right), dual), dual
    return made(spelled(left, right, binding), BOOLEAN, left, right, binding=binding, opposite=opposite)


def statement(code: str, *parts: Value, **fields: Any) -> Value:
    """Takes in the set-up of its parts."""
    whole = made(code, VOID, *parts, **fields)
    return whole._replace(code="\n".join((*whole.setup, code)), setup=())


def block(head: str, body: str) -> str:
    return "\n".join((f"{head} {{", *(INDENT + line for line in body.split("\n")), "}"))
