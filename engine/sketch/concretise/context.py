"""What a place in the user's code offers to a snippet, and what it wants back. Costs are in nats: lower is likelier."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.types import VOID, ClassInfo, Field, Method, Type
from limner.engine.sketch.program import Expr, Program, Var


@dataclass(frozen=True, eq=False)
class Offer:
    """A variable in scope or a literal from the hint.

    `words` say what it is, and `spoken` are the words of the hint that it stands for. Using it has a `cost`, and
    leaving it unused a `regret`. Offers of one type usually fill a call's parameters in their `order`.
    """

    value: Expr
    words: frozenset[str]
    spoken: frozenset[str] = frozenset()
    cost: float = 0.0
    regret: float = 0.0
    order: int = 0
    stated: str = ""  # a literal as it was typed, if the code has to have it
    is_named: bool = False
    is_field: bool = False

    @property
    def is_literal(self) -> bool:
        return not isinstance(self.value, Var)


@dataclass(frozen=True)
class Context:
    """`wanted` is the type to return, or void where the snippet need not return. `words` are the hint's."""

    index: TypeIndex
    offers: tuple[Offer, ...]
    wanted: Type = VOID
    words: frozenset[str] = frozenset()
    this: Type | None = None
    static: bool = True
    is_last: bool = False
    accessible: Callable[[Method | Field | ClassInfo], bool] = lambda _: True
    needs_value: bool = False  # also where its type is not known
    goal_words: frozenset[str] = frozenset()  # of the variable that waits for the result
    missing_share: float = 1.0  # how much of its cost a marked local counts against the match

    def regret(self, used: Iterable[Offer]) -> float:
        return sum(offer.regret for offer in set(self.offers).difference(used))


class Concrete(NamedTuple):
    """A program over the place's own variables. Its `result` is what its `Return` statements give."""

    program: Program
    cost: float
    used: frozenset[Offer]
