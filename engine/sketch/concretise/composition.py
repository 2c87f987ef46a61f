"""One program after another, the second working on what the first made."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from limner.engine.java.types import VOID
from limner.engine.sketch.concretise.context import Concrete, Context, Offer
from limner.engine.sketch.concretise.endings import without_returns
from limner.engine.sketch.emit.naming import unused_name, words_of_name
from limner.engine.sketch.emit.tidy import inline_into, names_in
from limner.engine.sketch.program import Block, Let, Program, Var, put, rewrite

_UNREAD_RESULT = 4.0


def after(first: Concrete, context: Context) -> Iterator[tuple[Block, Offer | None, Context]]:
    """The first program without its `return`, its result as an offer, and the place as it leaves it."""
    body = without_returns(first.program)
    if body is None:
        return
    offers = [replace(offer, regret=0.0) if offer in first.used else offer for offer in context.offers]
    declared = [s.var for s in body if isinstance(s, Let) and s.var.type == first.program.result]
    if first.program.result == VOID:
        yield body, None, replace(context, offers=tuple(offers))
    elif declared:
        made = Var(declared[-1].name, declared[-1].type, is_input=True)
        link = Offer(made, words_of_name(made.name), regret=_UNREAD_RESULT, order=-1_000_000)
        yield body, link, replace(context, offers=(link, *offers))


def followed_by(
    first: Concrete, body: Block, link: Offer | None, second: Concrete, context: Context
) -> Concrete | None:
    """`body` and `link` are what `after` gave. None unless the second program uses the first one's result."""
    if link is not None and link not in second.used:
        return None
    rest = _renamed(second.program.body, names_in(body))
    if link is not None and isinstance(link.value, Var):
        result = next(s.var for s in reversed(body) if isinstance(s, Let) and s.var.name == link.value.name)
        rest = put(rest, {link.value: result})
    joined = (*body[:-1], *inline_into([body[-1]], rest)) if body and isinstance(body[-1], Let) else (*body, *rest)
    # The second search counted the regret for what neither used, and the first one's own is spent.
    cost = first.cost - context.regret(first.used) + second.cost
    return Concrete(Program((), joined, second.program.result), cost, first.used | second.used)


def _renamed(body: Block, taken: set[str]) -> Block:
    busy = taken | names_in(body)
    renewed: dict[Var, Var] = {}

    def rename(node: Any) -> Any:
        if isinstance(node, Var) and not node.is_input and node.name in taken:
            return renewed.setdefault(node, Var(unused_name(node.name, busy), node.type))
        return node

    return rewrite(body, rename)
