"""New objects, by constructor, builder or setters, and copies with some parts changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from limner.engine.generate.compose.code.fitting import fit
from limner.engine.generate.compose.code.kinds import is_boolean, is_jdk
from limner.engine.generate.compose.expressions.arguments import (
    Argument,
    Slot,
    arguments_in,
    assigned,
    completed,
    flags_in,
    slots_of,
    unsaid,
)
from limner.engine.generate.compose.expressions.names import names_type
from limner.engine.generate.compose.patterns import Readings, rule
from limner.engine.generate.compose.phrases import MAKE
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.scene import camel_case
from limner.engine.generate.compose.values import Value, made, statement
from limner.engine.generate.hint.link import said_in, words_in
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import STATIC, Method, Type

_FROM_THE_PLACE = (
    "from|with|using|out_of|for [these|those|all|given] args|arguments|params|parameters|inputs|values|fields"
)
_SURE_ARGUMENT = 0.35


def classes(reader: Reader, noun: Span) -> Iterator[tuple[Type, tuple[str, ...]]]:
    name = "".join(word.capitalize() for word in said_in(noun))
    for type_ in dict.fromkeys((*(reader.reach.classes_named(name) if name else ()), *reader.reach.types)):
        if not is_jdk(type_) and (assumed := names_type(reader, noun, type_)) is not None:
            yield type_, assumed


def _builder(reader: Reader, type_: Type) -> tuple[str, Type] | None:
    for method in reader.reach.methods(type_):
        if method.flags & STATIC and method.name in ("builder", "newBuilder") and not method.params:
            return f"{type_.name}.{method.name}()", method.returns
    for name in (f"{type_.name}Builder", f"{type_.name}.Builder"):
        if any(not method.params for method in reader.reach.constructors(Type(name))):
            return f"new {name}()", Type(name)
    return None


def makers(reader: Reader, type_: Type) -> Iterator[tuple[str, Method]]:
    for method in reader.reach.constructors(type_):
        yield f"new {type_.name}{'<>' * bool(type_.args)}", method
    for method in reader.reach.methods(type_):
        if method.flags & STATIC and method.returns.name == type_.name and method.name in ("of", "from", "create"):
            yield f"{type_.name}.{method.name}", method


def _links(reader: Reader, builder: Type) -> list[tuple[Method, Slot]]:
    chained = [m for m in reader.reach.methods(builder) if len(m.params) == 1 and m.returns.name == builder.name]
    return [(m, Slot(tuple(w for w in words_in(m.name) if w not in ("with", "set")), m.params[0])) for m in chained]


def _optional(
    reader: Reader, slots: Sequence[Slot], given: dict[int, Value], taken: Sequence[Value]
) -> dict[int, Value]:
    """Slots that need no value get the locals that are called as they are."""
    found, used = dict(given), {value.code for value in (*given.values(), *taken)}
    for at, slot in enumerate(slots):
        for value in unsaid(reader, slot) if at not in found else ():
            if value.cost < _SURE_ARGUMENT and "field" not in value.assumed and value.code not in used:
                found.setdefault(at, value.bare())
    return found


def built(reader: Reader, type_: Type, arguments: Sequence[Argument]) -> Iterator[Value]:
    words, builder = words_in(type_.simple_name), _builder(reader, type_)
    if builder and any(method.name == "build" for method in reader.reach.methods(builder[1])):
        links = _links(reader, builder[1])
        for given in assigned(reader, [slot for _, slot in links], arguments)[:2]:
            chosen = dict(sorted(_optional(reader, [slot for _, slot in links], given, ()).items()))
            chain = "".join(f".{links[at][0].name}({value.code})" for at, value in chosen.items())
            yield made(f"{builder[0]}{chain}.build()", type_, *chosen.values(), words=words)
    setters = [each for each in reader.reach.properties(type_) if each.store]
    for head, method in makers(reader, type_):
        needed = slots_of(method)
        spare = [each for each in setters if each.words not in (slot.words for slot in needed)]
        extra = [
            Slot(each.words, each.type.args[0] if each.type.simple_name == "Optional" else each.type) for each in spare
        ]
        for given in assigned(reader, [*needed, *extra], arguments)[:3]:
            later = {at - len(needed): value for at, value in given.items() if at >= len(needed)}
            for values in completed(reader, needed, {at: value for at, value in given.items() if at < len(needed)}):
                new = made(f"{head}({', '.join(value.code for value in values)})", type_, *values, words=words)
                new = new._replace(cost=new.cost - 0.1 * sum("argument" in value.assumed for value in values))
                changes = _optional(reader, extra, later, values) if not needed or _wants_all(reader) else later
                if changes:
                    name = reader.unused_name(camel_case(words), camel_case(("new", *words)))
                    lines = [
                        f"{name}.{(spare[at].store or '')[0]}{v.code}{(spare[at].store or '')[1]};"
                        for at, v in changes.items()
                    ]
                    whole = made(name, type_, new, *changes.values(), words=words)
                    new = whole._replace(setup=(*whole.setup, f"{type_} {name} = {new.code};", *lines))
                yield new.assuming(*("unusual",) * bool(builder))


def _wants_all(reader: Reader) -> bool:
    return not {"args", "arguments", "params", "parameters", "inputs"}.isdisjoint(reader.reading.tokens.span)


def _labels(reader: Reader, type_: Type) -> list[tuple[str, ...]]:
    slots = [slot for _, method in makers(reader, type_) for slot in slots_of(method)]
    slots += [slot for builder in filter(None, [_builder(reader, type_)]) for _, slot in _links(reader, builder[1])]
    return list(
        dict.fromkeys([*(slot.words for slot in slots), *(each.words for each in reader.reach.properties(type_))])
    )


def _adjectives(reader: Reader, words: Span, type_: Type) -> list[list[Argument]]:
    """`a fiction book`, `an active member`."""
    if not words:
        return [[]]
    ways = [[Argument((), value)] for value in reader.values(words) if value.constant is not None]
    flags = [each.words for each in reader.reach.properties(type_) if is_boolean(each.type)]
    return ways + [[flag] for flag in flags_in(words, flags)]


@rule("value", "<words>")
def new_by_its_noun(reader: Reader, words: Span) -> Readings:
    """`an order for the customer`, where an order is wanted and none is at hand."""
    wanted = reader.goal.type
    if not reader.reach.is_entity(wanted) or words != reader.reading.tokens.span or len(words) < 3:
        return
    if not any(wanted.name in str(value.type) for value in reader.variables):
        yield from (value.assuming("unusual") for value in new_object(reader, words) if value and value.type == wanted)


@rule("value", "record|register|open|issue|start|log|draft|raise [new] <words>")
def new_by_another_verb(reader: Reader, words: Span) -> Readings:
    """Only where a new thing is wanted, and nothing at hand could keep it."""
    wanted, is_all = reader.goal.type, len(words) >= len(reader.reading.tokens.span) - 2
    has_a_keeper = any(
        wanted.name in str(value.type) or not (is_jdk(value.type) or reader.reach.properties(value.type))
        for value in reader.variables
    )
    if is_all and reader.reach.is_entity(wanted) and not has_a_keeper:
        yield from (value.assuming("label") for value in new_object(reader, words) if value and value.type == wanted)


@rule("value", f"{MAKE} [new] <words>", f"{MAKE} [new] <words> {_FROM_THE_PLACE}")
def new_object(reader: Reader, words: Span) -> Readings:
    goal = reader.goal.type
    for type_ in [goal] if reader.reach.is_entity(goal) else reader.reach.types if not goal.is_known else ():
        # `a new truck` is a vehicle.
        kinds = [each.type for each in reader.reach.properties(type_) if each.words[-1] in ("type", "kind")]
        for before in _adjectives(reader, words[:1], type_) if kinds else ():
            if before[0].value.type in kinds:
                for after in arguments_in(reader, words[1:], _labels(reader, type_)):
                    yield from built(reader, type_, [*before, *after])
    for start in range(min(3, len(words))):
        for end in range(start + 1, min(start + 3, len(words)) + 1):
            for type_, assumed in classes(reader, words[start:end]):
                for before in _adjectives(reader, words[:start], type_):
                    for after in arguments_in(reader, words[end:], _labels(reader, type_)):
                        yield from (value.assuming(*assumed) for value in built(reader, type_, [*before, *after]))


@rule("step", "[convert~|turn~|map~|wrap~] [it|each|them] to|into|as|in [new] <noun>")
def converted(reader: Reader, subject: Value, noun: Span) -> Readings:
    if reader.reach.is_entity(subject.type):
        inner = reader.on(subject)
        for type_, assumed in classes(reader, noun):
            found = built(inner, type_, []) if type_.name != subject.type.name else ()
            yield from (value.assuming(*assumed) for value in found if subject.uses <= value.uses)


@rule("action", "call|invoke|delegate_to|chain_to super|superclass|parent|base [class] [constructor] <words?>")
@rule("action", "pass|forward|hand <words> [up|on] to super|superclass|parent|base [class] [constructor]")
def to_superclass(reader: Reader, words: Span) -> Readings:
    place = reader.reach.place
    if place.scope.callable is None or place.scope.callable.type != "constructor_declaration":
        return
    for method in reader.reach.index.methods_of(place.resolver.superclass(reader.reach.this.type), "new"):
        slots = slots_of(method)
        for arguments in arguments_in(reader, words, [slot.words for slot in slots]):
            for given in assigned(reader, slots, arguments)[:2]:
                for values in completed(reader, slots, given):
                    whole = statement(f"super({', '.join(value.code for value in values)});", *values)
                    yield whole._replace(
                        cost=whole.cost - 0.2 * sum(value.assumed == ("argument",) for value in values)
                    )


@rule("value", "[new|create|make] [new] [empty] [mutable] kind=list|set|map [of|for] <noun?>")
def new_collection(reader: Reader, kind: str, noun: Span) -> Readings:
    goal = reader.goal.type
    is_asked = not {"new", "create", "make"}.isdisjoint(reader.reading.tokens.span)
    if is_asked and not noun and reader.reach.is_a(goal, kind.title()):
        yield fit(reader, Value(f"new java.util.{'Array' if kind == 'list' else 'Hash'}{kind.title()}<>()", goal), goal)
