"""Raising and lowering a number or a moment where it is kept."""

from __future__ import annotations

from decimal import Decimal

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.code.arithmetic import calculated, in_unit_of
from limner.engine.generate.compose.code.fitting import fit, number
from limner.engine.generate.compose.code.kinds import DECIMAL, MOMENTS, is_number
from limner.engine.generate.compose.conditions.comparisons import limits
from limner.engine.generate.compose.expressions.arguments import affinity, arguments_in
from limner.engine.generate.compose.expressions.lookups import entry_of
from limner.engine.generate.compose.expressions.names import parts_of
from limner.engine.generate.compose.expressions.numbers import LOWER, RAISE, as_rate
from limner.engine.generate.compose.patterns import Readings, openers, rule
from limner.engine.generate.compose.reader import Reader
from limner.engine.generate.compose.statements.calls import calls
from limner.engine.generate.compose.statements.updates import stored
from limner.engine.generate.compose.values import Value, statement
from limner.engine.generate.hint.link import is_plural
from limner.engine.generate.hint.tokens import Span, number_in
from limner.engine.java.generics import box, unbox
from limner.engine.java.types import STRING

_SUFFICING = word_set("enough insufficient sufficient")
_ONE = number(Decimal(1))


@rule("action", "<done:action> <words>")
def and_bounded(reader: Reader, done: Value, words: Span) -> Readings:
    """`take 5 off the stock, but never below zero`."""
    if done.change and (words[0] in (",", "but", "and", ";") or words[0] in openers("step")):
        target, value = (each.bare() for each in done.change)
        for bounded in reader.steps(words[:-2] if words[-2:] == ("in", "total") else words, value):
            if value.code in bounded.code and (found := stored(reader, target, bounded)):
                yield found._replace(assumed=bounded.assumed, cost=bounded.cost).after(done)


@rule(
    "action",
    "[count|record|add] <amount:value> way=more|extra|fewer|less <target>",
    "[count|record|add] way=another <target>",
)
def one_more(reader: Reader, way: str, target: Span, amount: Value = _ONE) -> Readings:
    for place in reader.values(target):
        if is_number(place.type) and is_number(amount.type):
            yield adjusted(reader, place, "-" if way in ("fewer", "less") else "+", amount)


@rule("action", "<owner:value> gets|get <words>", "give|make <owner:value> <words>")
def given(reader: Reader, owner: Value, words: Span) -> Readings:
    if not reader.reach.is_entity(owner.type):
        return
    inner = reader.following(statement("", topic=owner.bare()))
    yield from (found.after(owner) for found in inner.actions(words) if found.change and "added" in words)
    for verb in ("give", "add", "apply"):
        yield from (
            statement(f"{value.code};", value).assuming("changes")
            for _, value in calls(inner, (verb, *words), [owner], is_bound=True)
        )
    if not {"more", "extra", "additional", "bonus"}.isdisjoint(words[1:2]) and len(words) > 2:
        for amount in reader.values(words[:1]):
            yield from (adjusted(reader, part, "+", amount) for part in reader.members(words[2:], owner))
    parts = parts_of(reader, owner)
    for argument, *more in arguments_in(reader, words, [part.words for part in parts], 1):
        for part in parts if argument.label and not more else ():
            if (assumed := reader.link(argument.label, part.words)) is not None:
                is_gain = is_number(part.type) and is_plural(words[-1]) and words[-1] == argument.label[-1]
                yield (
                    adjusted(reader, part.assuming(*assumed), "+", argument.value)
                    if is_gain
                    else stored(reader, part.assuming(*assumed), argument.value)
                )
    for at in range(1, len(words) - 2) if number_in(words[0]) is not None else ():
        # `50 points per night`
        for amount in reader.values((words[0], *words[at + 1 :])) if words[at + 1] in ("per", "for") else ():
            yield from (adjusted(reader, part, "+", amount) for part in reader.members(words[1 : at + 1], owner))


def adjusted(reader: Reader, place: Value, operator: str, amount: Value) -> Value | None:
    amount = in_unit_of(place, amount)
    if place.entry and is_number(place.type) and not amount.unit:
        (table, key), step = place.entry, fit(reader, amount, unbox(place.type))
        if step is None:
            return None
        if place.type == DECIMAL:
            arguments = f"{step.code if operator == '+' else step.call('negate()', DECIMAL).code}, {DECIMAL}::add"
        else:
            arguments = f"{'-' * (operator == '-')}{step.within(0)}, {box(place.type).simple_name}::sum"
        return statement(f"{table.code}.merge({key.code}, {arguments});", place, step).assuming("changes")
    if place.type.name.startswith("java.util.concurrent.atomic.Atomic"):
        return statement(f"{place.code}.addAndGet({'-' * (operator == '-')}{amount.within(0)});", place, amount)
    if place.type == STRING and operator == "-":
        return None
    value = calculated(reader, place.bare(), operator, as_rate(amount))
    return value and stored(reader, place, value)


@rule(
    "action",
    f"up={RAISE} <target> [by] <amount?>",
    f"{LOWER} <target> [by] <amount?>",
    "<target> up=+= <amount>",
    "<target> -= <amount>",
    "up=push|move|put|shift <target> back|out|later by <amount>",
    "up=move|skip|shift|push|wind <target> forward|forwards|ahead|up [by] <amount>",
    "rewind|wind_back <target> [by] <amount>",
    "<amount> up=added to <target>",
)
@rule(
    "action",
    "add|adds|credit|put|award|give|grant <amount> up=to|onto <target>",
    "subtract|subtracts|deduct|deducts|take|remove|knock <amount> from|off|out_of <target>",
)
def adjust(reader: Reader, target: Span, amount: Span, up: str = "") -> Readings:
    for place in reader.values(target):
        for step in limits(reader, amount, place) if amount else [_ONE]:
            if reader.reach.is_entity(place.type):
                parts = [
                    part
                    for part in parts_of(reader, place)
                    if part.store and (part.type in MOMENTS) == bool(step.amount and step.unit != "percent")
                ]
                parts = [part for part in parts if is_number(part.type) or part.type in MOMENTS]
                verbs = ("deposit", "credit") if up else ("withdraw", "deduct")
                own = [value for verb in verbs for _, value in calls(reader, (verb, *amount), [place], is_bound=True)]
                yield from (statement(f"{value.code};", value).assuming("changes", "default") for value in own[:1])
                for part in parts if amount else ():
                    is_sure = (len(parts) == 1 and not own) or affinity(step.words, part.words) is not None
                    yield adjusted(
                        reader, part.assuming("property" if is_sure else "guessed property"), "+" if up else "-", step
                    )
            elif not place.flow and (amount or is_number(place.type) or "Atomic" in place.type.name):
                found = adjusted(reader, place, "+" if up else "-", step)
                is_first = step.uses and up in ("to", "onto") and not step.type.is_primitive
                yield found._replace(amount=step.bare()) if found and is_first else found


@rule(
    "action",
    "add|adds <amount:value> to <table:value> under|for|at <key:value>",
    "count <key:value> in|into <table:value>",
)
def adjust_entry(reader: Reader, table: Value, key: Value, amount: Value = _ONE) -> Readings:
    inside = parts_of(reader, table) if reader.reach.is_entity(table.type) else []
    for each in (table, *(part.assuming("property") for part in inside)):
        if (entry := entry_of(reader, each, key)) and is_number(entry.type):
            yield adjusted(reader, entry, "+", amount)


@rule("action", "move|bump|push|advance|put <owner:value> way=up|down [by] <amount:value> <words>")
def moved_by(reader: Reader, owner: Value, way: str, amount: Value, words: Span) -> Readings:
    """`move the player up one level`."""
    for part in reader.members(words, owner):
        yield adjusted(reader, part, "+" if way == "up" else "-", amount)


@rule("action", "<done:action> ,|; [but|and] <words>")
def if_it_can_be_done(reader: Reader, done: Value, words: Span) -> Readings:
    """In `take the price off the credit, throw if there is not enough` the check has to come first."""
    if done.change and not _SUFFICING.isdisjoint(words):
        for guard in reader.following(statement("", topic=done.change[0].bare())).actions(words):
            if guard.code.startswith("if (") and "changes" not in guard.assumed:
                yield statement(f"{guard.code}\n{done.code}", guard, done, topic=done.topic).assuming(
                    *("set phrase",) * 2
                )
