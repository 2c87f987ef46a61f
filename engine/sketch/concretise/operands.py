"""Receivers and arguments for the calls of a bare sketch: from the place, from usual constants, or from the API."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from limner.engine.english.stems import keywords_of
from limner.engine.java.generics import FREE, bound, erase, is_free, settle
from limner.engine.java.resolve.overloads import Bindings
from limner.engine.java.types import (
    ABSTRACT,
    CONSTRUCTOR,
    DEPRECATED,
    OBJECT,
    STATIC,
    STRING,
    VARIABLE,
    Method,
    Type,
)
from limner.engine.sketch.concretise.context import Context, Offer
from limner.engine.sketch.concretise.conversions import RESULT, Conversions, Fit, fit_directly
from limner.engine.sketch.concretise.holes import Hole, Option, offered, placeholder
from limner.engine.sketch.emit.naming import name_for_type
from limner.engine.sketch.grammar import Call
from limner.engine.sketch.program import Expr, Invoke, Text, inside

# The constants that known code passes to a call in one slot, commonest first. Slot -1 is the receiver.
Usage = Callable[[Call, int], Sequence[Expr]]

_USUAL_OBJECT = 0.5
_USUAL_LITERAL = 2.0
_RARER = 0.3
_ANY_CONSTANT = 2.4
_NAMED_IN_HINT = -0.6
_PRODUCED = 1.2
_MOST_RECEIVERS = 3


class Operands:
    def __init__(self, context: Context, conversions: Conversions, usage: Usage) -> None:
        self.context = context
        self._index = context.index
        self._conversions = conversions
        self._usage = usage
        self._produced: dict[Type, list[Option]] = {}

    def convert(self, value: Expr, formal: Type, bindings: Bindings | None = None, hole: str = RESULT) -> Fit | None:
        return self._conversions.fit(self._index, value, formal, bindings or {}, frozenset(), hole=hole)

    def receivers(self, call: Call, options: Callable[[Hole], list[Option]]) -> Iterator[tuple[Method, Option | None]]:
        """The method as each possible receiver sees it. None stands for a static call, a `new`, or `this`."""
        owner = self._index.find(call.owner)
        declared = self._method(Type(call.owner), call)
        if owner is None or declared is None or declared.flags & DEPRECATED or not self.context.accessible(declared):
            return
        if not declared.needs_receiver:
            if self.context.accessible(owner) and not (call.name == CONSTRUCTOR and owner.flags & ABSTRACT):
                yield declared, None
            return
        this = self.context.this
        if this and not self.context.static and call.owner != OBJECT.name and (own := self._method(this, call)):
            yield own, None
        free = tuple(Type(parameter.name + FREE, kind=VARIABLE) for parameter in owner.type_params)
        for option in options(Hole(Type(call.owner, free), copying=False))[:_MOST_RECEIVERS]:
            if method := self._method(option.value.type, call, overridden=True):
                yield method, option

    def qualifier(self, method: Method) -> Type | None:
        """A class's own methods need no qualifier."""
        is_own = self.context.this is not None and self._index.extends(self.context.this, method.owner)
        return None if is_own or method.needs_receiver else Type(method.owner)

    def options(
        self,
        hole: Hole,
        bindings: Bindings,
        used: Collection[Offer],
        call: Call,
        slot: int,
        name: Callable[[str, Type], str],
    ) -> list[Option]:
        found = list(offered(self.context, self._conversions, hole, bindings, used))
        for rank, value in enumerate(self._usage(call, slot)):
            is_plain = value.type.is_primitive or value.type == STRING
            cost = (_USUAL_LITERAL if is_plain else _USUAL_OBJECT) + _RARER * rank
            if not value.type.is_known or fit_directly(self._index, value, hole.type, bindings):
                found.append(Option(value, self._discounted(value, cost), bindings))
        plain = bound(settle(hole.type, bindings))
        if not is_free(bound(hole.type)) and not plain.dims and plain not in (OBJECT, STRING):
            found += [o._replace(bindings=bindings) for o in self._from_api(plain) if o.offer not in used]
        wish = hole.name if len(hole.name) > 2 else name_for_type(plain)
        return [*found, placeholder(hole, bindings, name(wish, plain))]

    def _method(self, receiver: Type, call: Call, *, overridden: bool = False) -> Method | None:
        methods = [m for m in self._index.methods_of(receiver, call.name) if len(m.params) == len(call.params)]
        exact = [m for m in methods if m.signature.endswith(call.signature[len(call.owner) :])]
        if overridden:
            return next(iter(exact or methods), None)
        return exact[0] if exact and self._index.extends(receiver, call.owner) else None

    def _discounted(self, constant: Expr, cost: float) -> float:
        words = {word for part in inside(constant) if isinstance(part, str) for word in keywords_of(part)}
        return _NAMED_IN_HINT if words and len(words & self.context.words) * 2 >= len(words) else cost

    def _from_api(self, type_: Type) -> list[Option]:
        """The type's own constants and factories, and getters of the variables in scope."""
        if type_ not in self._produced:
            self._produced[type_] = sorted(self._produce(type_), key=lambda option: option.cost)[:_MOST_RECEIVERS]
        return self._produced[type_]

    def _produce(self, type_: Type) -> Iterator[Option]:
        index, owner = self._index, erase(type_)
        info = index.find(type_.name)
        if info is None:
            return
        if type_.name == "java.nio.charset.Charset":
            yield Option(Text((Type("java.nio.charset.StandardCharsets"), ".UTF_8"), type_), _USUAL_OBJECT / 2, {})
            return
        for field in info.fields.values():
            if field.flags & STATIC and self.context.accessible(field) and erase(field.type) == owner:
                constant = Text((owner, f".{field.name}"), field.type)
                yield Option(constant, self._discounted(constant, _ANY_CONSTANT), {})
        makers: list[tuple[Method, Offer | None]] = [(m, None) for m in index.methods_of(owner) if m.flags & STATIC]
        makers += [(m, None) for m in index.methods_of(owner, CONSTRUCTOR) if not info.flags & ABSTRACT]
        for offer in self.context.offers:
            if not offer.is_literal and not offer.value.type.name.startswith("java.lang."):
                makers += [(m, offer) for m in index.methods_of(offer.value.type) if m.needs_receiver]
        for method, source in makers:
            usable = not method.params and not method.flags & DEPRECATED and self.context.accessible(method)
            usable &= not method.name.startswith("null")  # such as `nullOutputStream`, which does nothing
            if usable and erase(method.returns) == owner and not (source and source.value.type.name == owner.name):
                value = Invoke(
                    method,
                    method.name,
                    source.value if source else type_ if method.name == CONSTRUCTOR else owner,
                    (),
                    type_,
                )
                yield Option(value, _PRODUCED + (source.cost - source.regret if source else 0.5), {}, source)
