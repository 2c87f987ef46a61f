"""Concretisation of a bare sketch: a type-directed beam search that binds one call at a time and drops dead ends."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from limner.engine.budget import Budget
from limner.engine.java.generics import box, settle, upper
from limner.engine.java.resolve.overloads import Bindings, infer
from limner.engine.java.types import BOOLEAN, CONSTRUCTOR, INT, STATIC, STRING, VARARGS, VOID, Method, Type
from limner.engine.sketch.concretise.context import Concrete, Context, Offer
from limner.engine.sketch.concretise.conversions import fit_directly
from limner.engine.sketch.concretise.holes import Hole, Option
from limner.engine.sketch.concretise.operands import Operands
from limner.engine.sketch.emit.naming import name_for, name_for_type, unused_name
from limner.engine.sketch.emit.tidy import renumbered, tidied
from limner.engine.sketch.grammar import Branch, Call, Lambda, Loop, Sketch, Step, Try, calls_of
from limner.engine.sketch.program import (
    Block,
    Do,
    Expr,
    Function,
    If,
    Invoke,
    Let,
    Note,
    Program,
    Reference,
    Repeat,
    Return,
    Text,
    Var,
    assignment,
    uses,
)

_BEAM = 5
# A result costs this much until something reads it, which steers the beam towards programs that use what they make.
_UNREAD = 0.8
_OLD_RESULT = 0.4
_WASTED_RESULT = 3.5
_PASSED_TWICE = 2.5
_UNFINISHED_BLOCK = 0.6
_MOST_VARARGS = 3
# Calls that are made for their effect, whatever they return.
_COMMANDS = tuple(
    """add put append remove delete mkdir create write copy move set offer insert execute submit transfer push print
    format await wait rename schedule retain replaceAll compute merge flip clear skip update show""".split()  # noqa: SIM905
)
_IMMUTABLE = ("java.lang.String", "java.math.", "java.time.", "java.util.regex.", "java.text.")


@dataclass(frozen=True)
class _State:
    cost: float
    body: Block = ()
    setup: tuple[Let, ...] = ()
    made: tuple[Var, ...] = ()
    fresh: frozenset[Var] = frozenset()
    used: tuple[Offer, ...] = ()
    lambdas: tuple[Sketch, ...] = ()

    def taking(self, option: Option) -> _State:
        return replace(
            self,
            cost=self.cost + option.cost,
            setup=(*self.setup, option.setup) if option.setup else self.setup,
            fresh=frozenset(var for var in self.fresh if not uses(option.value, var)),
            used=(*self.used, option.offer) if option.offer else self.used,
        )

    def holding(self, *new: Var) -> _State:
        return replace(self, cost=self.cost + _UNREAD * len(new), made=(*self.made, *new), fresh=self.fresh.union(new))

    def named(self, wish: str, type_: Type) -> Var:
        taken = {var.name for var in (*self.made, *(let.var for let in self.setup))}
        return Var(unused_name(wish, taken, name_for_type(type_)), type_)


@dataclass(frozen=True)
class _Filling:
    state: _State
    args: tuple[Expr, ...]
    bindings: Bindings


def concretise(sketch: Sketch, operands: Operands, budget: Budget, most: int = 2) -> list[Concrete]:
    """The cheapest programs with this sketch; none when it cannot be satisfied, or not by the deadline."""
    search = _Search(operands, budget)
    states = search.run([_State(operands.context.regret(()))], sketch)
    return sorted((search.finish(s) for s in states if s.body and not s.lambdas), key=lambda c: c.cost)[:most]


class _Search:
    def __init__(self, operands: Operands, budget: Budget) -> None:
        self._operands = operands
        self._context: Context = operands.context
        self._index = operands.context.index
        self._budget = budget

    def run(self, states: list[_State], sketch: Sketch) -> list[_State]:
        for step in sketch:
            if self._budget.spent():
                return []
            states = sorted((new for state in states for new in self._step(state, step)), key=lambda s: s.cost)[:_BEAM]
        return states

    def finish(self, state: _State) -> Concrete:
        declared = [let.var for let in state.body if isinstance(let, Let) and let.value is not None]
        wanted = self._context.wanted
        fitting = [var for var in declared if wanted != VOID and self._operands.convert(var, wanted)]
        last = state.body[-1]
        wants_last = isinstance(last, Let) and (wanted != VOID or not _is_command(last.value))
        result = fitting[-1] if fitting else last.var if isinstance(last, Let) and wants_last else None
        wasted = [let for let in state.body if isinstance(let, Let) and let.var in state.fresh - {result}]
        cost = (
            state.cost - _UNREAD * len(state.fresh) + _WASTED_RESULT * sum(not _is_command(let.value) for let in wasted)
        )
        body = (*_without_unread(state.body, result), *([Return(result)] if result else []))
        program = Program((), renumbered((*state.setup, *tidied(self._index, body))), result.type if result else VOID)
        return Concrete(program, cost, frozenset(state.used))

    def _step(self, state: _State, step: Step) -> Iterator[_State]:
        match step:
            case Call() if step.name == "close" and state.made:
                yield state  # `tidied` closes what the snippet opens
            case Call():
                yield from self._call(state, step)
            case Lambda():
                yield replace(state, lambdas=(*state.lambdas, step.body))
            case Try():
                yield from self.run([state], step.body)  # the place decides what becomes of exceptions
            case Branch(()):
                yield from self.run([state], step.then or step.otherwise)
            case Branch():
                yield from self._branch(state, step)
            case Loop(()):
                yield from self._for_each(state, step.body)
            case Loop():
                yield from self._while(state, step)

    def _inner(self, state: _State, sketch: Sketch, *visible: Var) -> Iterator[tuple[_State, Block]]:
        """A nested block, and the state after it, in which the block's own variables are gone."""
        start = replace(state.holding(*visible), body=())
        for end in self.run([start], sketch):
            left = [var for var in end.fresh if var not in state.made]
            unread = [
                v for v in left if not any(isinstance(s, Let) and s.var is v and _is_command(s.value) for s in end.body)
            ]
            block = _without_unread(end.body, None)
            if unread:
                block = (*block, Note(f"TODO: use {max(unread, key=end.made.index).name}"))
            cost = end.cost + _UNFINISHED_BLOCK * len(unread) ** 2
            yield replace(end, cost=cost, body=state.body, made=state.made, fresh=end.fresh - set(left)), block

    def _tested(self, state: _State, condition: Sketch) -> Iterator[tuple[_State, Var, Expr]]:
        """The condition as one expression, with the variable that would hold it."""
        for end in self.run([replace(state, body=())], condition):
            test = tidied(self._index, end.body)
            if len(test) == 1 and isinstance(test[0], Let) and test[0].value is not None:
                var = test[0].var
                yield (
                    replace(end, cost=end.cost - _UNREAD, body=state.body, made=state.made, fresh=end.fresh - {var}),
                    var,
                    test[0].value,
                )

    def _branch(self, state: _State, step: Branch) -> Iterator[_State]:
        for tested, var, condition in self._tested(state, step.condition):
            # A sketch does not say whether its test was negated, so only a plain guard is safe to rebuild.
            if var.type == BOOLEAN and step.then and not step.otherwise:
                creates = any(call.name.startswith(("mkdir", "create", "put", "add")) for call in calls_of(step.then))
                is_presence = step.condition[-1].name.startswith(("exists", "contains", "isDirectory"))
                if (creates and is_presence) or step.condition[-1].name in ("isEmpty", "isBlank"):
                    condition = Text(("!", condition), BOOLEAN, primary=False)
                for end, block in self._inner(tested, step.then):
                    yield replace(end, body=(*end.body, If(condition, block)))

    def _while(self, state: _State, step: Loop) -> Iterator[_State]:
        name = step.condition[-1].name
        for tested, var, condition in self._tested(state, step.condition):
            if var.type == BOOLEAN and step.body and name.startswith(("has", "next", "find")):
                for end, block in self._inner(tested, step.body):
                    yield replace(end, body=(*end.body, Repeat("while", condition, block)))
            elif _runs_dry(condition) and (var.type == INT or not var.type.is_primitive):
                ending = ") != -1" if var.type == INT else ") != null"
                head = Text(("(", Text(assignment(var, condition).parts), ending), BOOLEAN, primary=False)
                for end, block in self._inner(tested, step.body, var):
                    yield replace(end, body=(*end.body, Let(var), Repeat("while", head, block)))

    def _for_each(self, state: _State, body: Sketch) -> Iterator[_State]:
        sources = [Option(var, -_UNREAD, {}) for var in state.made if var in state.fresh]
        sources += [Option(o.value, o.cost - o.regret, {}, o) for o in self._context.offers if o not in state.used]
        for source in sources:
            type_ = self._index.element_of(source.value.type)
            if type_.is_known and source.value.type.name != "java.nio.file.Path":
                plural = source.value.name if isinstance(source.value, Var) else ""
                item = state.named(plural[:-1] if plural.endswith("s") and plural[1:] else "item", type_)
                for end, block in self._inner(state.taking(source), body, item):
                    changes_source = isinstance(source.value, Var) and uses(block, source.value)
                    if uses(block, item) and not changes_source:
                        yield replace(
                            end, body=(*end.body, Repeat("for", Text((Let(item), " : ", source.value)), block))
                        )

    def _call(self, state: _State, call: Call) -> Iterator[_State]:
        for method, receiver in self._operands.receivers(call, lambda hole: self._options(state, hole, {}, call, -1)):
            start = state.taking(receiver) if receiver else state
            target = receiver.value if receiver else self._operands.qualifier(method)
            match target:
                case Text((Invoke() as made,)) | (Invoke() as made) if made.name == CONSTRUCTOR and not made.type.args:
                    # In a variable of its own, a wrapper that has to be closed becomes a resource.
                    target = start.named(name_for(made), made.type)
                    start = replace(start, body=(*start.body, Let(target, made)), made=(*start.made, target))
            for filling in self._arguments(_Filling(start, (), {}), method, call):
                if not _stutters(state.body, method, target, filling.args):
                    yield self._made(filling, method, target)

    def _arguments(self, start: _Filling, method: Method, call: Call) -> list[_Filling]:
        def grown(fillings: list[_Filling], type_: Type, slot: int) -> list[_Filling]:
            hole = Hole(type_, method.param_names[slot] if slot < len(method.param_names) else "")
            new = [
                _Filling(state.taking(option), (*filling.args, option.value), option.bindings)
                for filling in fillings
                for state, option in self._fillers(filling, hole, call, slot)
            ]
            return sorted(new, key=lambda filling: filling.state.cost)[:_BEAM]

        fillings = [start]
        fixed = method.params[:-1] if method.flags & VARARGS else method.params
        for slot, formal in enumerate(fixed):
            fillings = grown(fillings, formal, slot)
        if method.flags & VARARGS:
            array, longer = method.params[-1], fillings
            fillings = fillings + grown(fillings, array, len(fixed))
            for _ in range(_MOST_VARARGS):
                fillings += (longer := grown(longer, array.with_dims(array.dims - 1), len(fixed)))
        return sorted(fillings, key=lambda filling: filling.state.cost)[:_BEAM]

    def _fillers(self, filling: _Filling, hole: Hole, call: Call, slot: int) -> Iterator[tuple[_State, Option]]:
        state = filling.state
        if state.lambdas and self._index.function_of(hole.type) and hole.type.name != "java.lang.Iterable":
            yield from self._functions(state, hole, filling.bindings)
        else:
            yield from ((state, option) for option in self._options(state, hole, filling.bindings, call, slot))

    def _options(self, state: _State, hole: Hole, bindings: Bindings, call: Call, slot: int) -> list[Option]:
        options = self._operands.options(hole, bindings, state.used, call, slot, lambda *wish: state.named(*wish).name)
        for age, var in enumerate(reversed(state.made)):
            if fit := self._operands.convert(var, hole.type, bindings, hole.name):
                cost = fit.cost + 0.1 * age + (-_UNREAD if var in state.fresh else _OLD_RESULT * (slot >= 0))
                options.append(Option(fit.value, cost, fit.bindings))
        return sorted(options, key=lambda option: option.cost)[:_BEAM]

    def _functions(self, state: _State, hole: Hole, bindings: Bindings) -> Iterator[tuple[_State, Option]]:
        function = self._index.function_of(hole.type)
        assert function is not None
        inner = replace(state, body=(), lambdas=())
        params = []
        for formal in function.params:
            type_ = upper(settle(formal, bindings))
            params.append(param := inner.named("item" if type_ == STRING else name_for_type(type_), type_))
            inner = inner.holding(param)
        for end in self.run([inner], state.lambdas[0]):
            body = tidied(self._index, end.body)
            value = body[0].value if len(body) == 1 and isinstance(body[0], (Let, Do)) else None
            if not isinstance(value, Invoke) or (params and not any(uses(value, param) for param in params)):
                continue
            found = dict(bindings)
            if function.returns != VOID and not fit_directly(self._index, value, function.returns, found):
                continue
            infer(self._index, function.returns, box(value.type), found)
            after = replace(
                end, body=state.body, made=state.made, fresh=end.fresh & state.fresh, lambdas=state.lambdas[1:]
            )
            yield after, Option(_shortest(tuple(params), value), -_UNREAD, found)

    def _made(self, filling: _Filling, method: Method, target: Expr | Type | None) -> _State:
        state, bindings = filling.state, dict(filling.bindings)
        infer(self._index, method.returns, self._context.wanted, bindings, weak=True)
        type_ = upper(settle(method.returns, bindings))
        value = Invoke(method, method.name, type_ if method.name == CONSTRUCTOR else target, filling.args, type_)
        passed = [operand for operand in (target, *filling.args) if isinstance(operand, Var)]
        state = replace(state, cost=state.cost + _PASSED_TWICE * (len(passed) - len(set(passed))))
        if type_ == VOID:
            return replace(state, body=(*state.body, Do(value)))
        var = state.named(name_for(value), type_)
        return replace(state.holding(var), body=(*state.body, Let(var, value)))


def _stutters(body: Block, method: Method, target: Expr | Type | None, args: tuple[Expr, ...]) -> bool:
    """A sketch repeats a call for other values, never for the same."""
    last = body[-1].value if body and isinstance(body[-1], Do) else None
    return bool(args) and isinstance(last, Invoke) and (last.method, last.target, last.args) == (method, target, args)


def _runs_dry(value: Expr) -> bool:
    """Whether repeating the call ends in null or -1. A static one, or one that reads everything, never does."""
    if not isinstance(value, Invoke) or value.method is None or not value.method.needs_receiver:
        return False
    return value.name in ("read", "readLine", "poll") or value.name.startswith("getNext")


def _is_command(value: Expr | None) -> bool:
    if not isinstance(value, Invoke) or value.method is None or not value.name.startswith(_COMMANDS):
        return False
    return not value.method.owner.startswith(_IMMUTABLE) or value.method.owner.endswith(("Builder", "Buffer"))


def _without_unread(body: Block, result: Var | None) -> Block:
    """A command's result gets no variable unless something reads it."""
    return tuple(
        Do(s.value)
        if isinstance(s, Let) and s.value and _is_command(s.value) and s.var is not result and uses(body, s.var) == 1
        else s
        for s in body
    )


def _shortest(params: tuple[Var, ...], call: Invoke) -> Function | Reference:
    """A method reference, where the lambda would only pass its parameters on."""
    if call.method and call.args == params and isinstance(call.target, (Type, Var, Text)) and call.target not in params:
        is_type = call.method.flags & STATIC or call.name == CONSTRUCTOR
        return Reference(call.method, call.name, Type(call.method.owner) if is_type else call.target)
    if params and call.target is params[0] and call.args == params[1:]:
        return Reference(call.method, call.name, Type(params[0].type.name))
    return Function(params, call)
