"""A stream pipeline in words."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.comment.facts.body import arguments_of
from limner.engine.comment.facts.expressions.selections import Selection
from limner.engine.comment.facts.expressions.voice import ELEMENT, TooIntricateError, Voice, lambda_parts
from limner.engine.comment.name_sentence import property_of
from limner.engine.comment.phrases import name_words, prose_of, question, thing, thing_named
from limner.engine.english.identifiers import VERBS
from limner.engine.java.syntax import name_of, parts, text_of

_QUANTIFIERS = {"anyMatch": "any", "allMatch": "every", "noneMatch": "no"}
_UNBOXING = ("intValue", "longValue", "doubleValue")
_CONTAINERS = {
    "toList": "a list",
    "toSet": "a set",
    "toUnmodifiableList": "an unmodifiable list",
    "toArray": "an array",
}


def pipeline(call: Node) -> tuple[Node, list[Node]] | None:
    """The collection that a chain of calls streams, and the calls after that."""
    steps: list[Node] = []
    while call.type == "method_invocation" and (receiver := call.child_by_field_name("object")):
        arguments = arguments_of(call)
        if name_of(call) in ("stream", "parallelStream") and len(arguments) == (text_of(receiver) == "Arrays"):
            return (arguments[0] if arguments else receiver, steps[::-1]) if steps else None
        steps.append(call)
        call = receiver
    return None


def function_value(voice: Voice, function: Node, argument: str) -> str:
    """What a lambda or a method reference gives for `argument`."""
    if function.type != "method_reference":
        return voice.applied(function, argument)
    name = text_of(function).rpartition("::")[2].strip()
    if name in _UNBOXING:
        return argument
    is_getter = name != property_of(name) or (name_words(name) or ("",))[0] not in VERBS
    if is_getter and text_of(function)[0].isupper() and (said := thing_named(property_of(name))):
        return f"the {said} of {argument}"
    raise TooIntricateError


def function_clause(voice: Voice, function: Node, argument: str, holds: bool = True) -> str:
    if function.type != "method_reference":
        return voice.applied(function, argument, holds)
    owner, _, name = text_of(function).rpartition("::")
    if (owner, name) == ("Objects", "nonNull"):
        return f"{argument} {'is not' if holds else 'is'} `null`"
    if owner[:1].isupper() and (asked := question(name, argument, holds)):
        return asked
    return f"{argument} {'passes' if holds else 'does not pass'} {voice.quote(function)}"


def ordering(voice: Voice, comparator: Node) -> tuple[str, bool]:
    """The property that a comparator compares, and whether it is reversed."""
    receiver, arguments = comparator.child_by_field_name("object"), arguments_of(comparator)
    is_reversed = name_of(comparator) == "reversed"
    if is_reversed and receiver:
        comparator, arguments = receiver, arguments_of(receiver)
    if name_of(comparator).startswith("comparing") and len(arguments) == 1:
        key = function_value(voice, arguments[0], ELEMENT)
        if named := re.fullmatch(rf"the ([\w ]+) of {ELEMENT}", key):
            return named[1], is_reversed
    raise TooIntricateError


def sorted_by(voice: Voice, comparator: Node | None) -> str:
    if comparator is None:
        return "sorted"
    if name_of(comparator) in ("reverseOrder", "naturalOrder") and not arguments_of(comparator):
        return "sorted in descending order" if name_of(comparator) == "reverseOrder" else "sorted"
    try:
        key, is_reversed = ordering(voice, comparator)
    except TooIntricateError:
        return f"sorted by {voice.quote(comparator)}" if comparator.type == "identifier" else "sorted"
    return f"sorted by {key}{' in descending order' * is_reversed}"


def _select(voice: Voice, source: Node, steps: list[Node]) -> tuple[Selection, list[Node]]:
    """What the steps select, and the steps that are left."""
    selection = Selection.of(voice, source)
    for place, step in enumerate(steps):
        name, arguments = name_of(step), arguments_of(step)
        if name == "filter" and arguments:
            selection.filters.append(function_clause(voice, arguments[0], selection.mapping))
        elif name in ("map", "mapToInt", "mapToLong", "mapToDouble") and arguments and not selection.distinct:
            selection.mapping = function_value(voice, arguments[0], selection.mapping)
        elif name == "sorted":
            selection.order = ", " + sorted_by(voice, next(iter(arguments), None))
        elif name == "distinct":
            selection.distinct = True
        elif name != "boxed":
            return selection, steps[place:]
    return selection, []


def stream_value(voice: Voice, source: Node, steps: list[Node]) -> str:
    selection, rest = _select(voice, source, steps)
    limit = ""
    if rest and name_of(rest[0]) == "limit" and arguments_of(rest[0]):
        limit, rest = f", with no more elements than {voice.value(arguments_of(rest[0])[0])}", rest[1:]
    if not rest:
        return f"a stream of {selection.values()}{selection.order}{limit}"
    terminal, *after = rest
    if name_of(terminal) == "collect" and len(arguments_of(terminal)) == 1:
        terminal = arguments_of(terminal)[0]
    name, arguments = name_of(terminal), arguments_of(terminal)
    if name in _CONTAINERS and not after:
        return f"{_CONTAINERS[name]} of {selection.values()}{selection.order * (name != 'toSet')}{limit}"
    if limit:
        raise TooIntricateError
    if name in ("findFirst", "findAny", "min", "max", "average"):
        return _optional(voice, _chosen(voice, selection, name, arguments), after)
    if after:
        raise TooIntricateError
    return _reduced(voice, selection, name, arguments)


def _reduced(voice: Voice, selection: Selection, name: str, arguments: list[Node]) -> str:
    written = [text_of(argument) for argument in arguments]
    adds = name == "reduce" and len(written) == 2 and re.search(r"(?:\b0L?|ZERO) \w+::(?:add|sum)$", " ".join(written))
    if name == "sum" or adds:
        return f"the sum of {selection.values()}"
    if name == "count":
        counted = selection.values() if selection.distinct else selection.many()
        return f"the number of {counted.removeprefix('the ')}"
    if name == "joining" and len(arguments) <= 1:
        joint = f" by {voice.value(arguments[0])}" if arguments else ""
        return f"{selection.values()}{selection.order}, joined{joint}"
    if name == "groupingBy" and arguments and written[1:] in ([], ["counting()"], ["Collectors.counting()"]):
        key = re.fullmatch(rf"the ([\w ]+) of {ELEMENT}", function_value(voice, arguments[0], selection.mapping))
        if key and written[1:]:
            return f"the number of {selection.many('')} for each {key[1]}"
        if key:
            return f"{selection.values()}, grouped by {key[1]}"
    if name == "toMap" and len(arguments) == 2:
        key_of = function_value(voice, arguments[0], selection.mapping)
        is_itself = written[1].endswith("identity()")
        value = selection.mapping if is_itself else function_value(voice, arguments[1], selection.mapping)
        return f"a map from {selection.about(key_of)} to {selection.about(value)}, for {selection.one('each')}"
    raise TooIntricateError


def _chosen(voice: Voice, selection: Selection, name: str, arguments: list[Node]) -> str:
    if name == "average":
        return f"the average of {selection.values()}"
    if name in ("findFirst", "findAny"):
        return selection.mapped(selection.one("the first" if name == "findFirst" else "any")) + selection.order
    if not arguments or name_of(arguments[0]) == "naturalOrder" or text_of(arguments[0]).endswith("::compareTo"):
        return f"the {'smallest' if name == 'min' else 'largest'} of {selection.values()}"
    key, is_reversed = ordering(voice, arguments[0])
    if selection.mapping != ELEMENT:
        raise TooIntricateError
    return extreme(selection, key, (name == "max") != is_reversed)


def extreme(selection: Selection, key: str, highest: bool) -> str:
    is_time = thing(key.split()[-1:]) in ("date", "time", "timestamp")
    most = ("latest" if highest else "earliest") if is_time else ("highest" if highest else "lowest")
    element = selection.element.removeprefix("given ")
    among = selection.filters or selection.source or element != selection.element
    return f"the {element} with the {most} {key}" + (f" among {selection.many()}" if among else "")


def _optional(voice: Voice, found: str, after: list[Node]) -> str:
    for step in after:
        name, arguments = name_of(step), arguments_of(step)
        if name == "map" and arguments:
            found = function_value(voice, arguments[0], found)
        elif step != after[-1]:
            raise TooIntricateError
        elif name in ("orElse", "orElseGet") and arguments:
            other = arguments[0] if name == "orElse" else lambda_parts(arguments[0])[1]
            return f"{found}, or {voice.value(other)} if there is none"
        elif name in ("orElseThrow", "get", "getAsInt", "getAsLong", "getAsDouble"):
            return found
        else:
            raise TooIntricateError
    return f"{found}, or an empty `Optional` if there is none"


def stream_clause(voice: Voice, source: Node, steps: list[Node], holds: bool) -> str:
    selection, rest = _select(voice, source, steps)
    if len(rest) != 1 or name_of(rest[0]) not in _QUANTIFIERS or not parts(rest[0].child_by_field_name("arguments")):
        raise TooIntricateError
    quantifier = _QUANTIFIERS[name_of(rest[0])]
    test, passes = arguments_of(rest[0])[0], holds or quantifier != "every"
    determiner = quantifier if holds else "no" if quantifier == "any" else "any"
    clause = function_clause(voice, test, selection.mapping, passes)
    if determiner == "no" and re.search(r"\b(?:not|no|cannot)\b", prose_of(clause)):  # two negatives are hard to read
        determiner, clause = "every", function_clause(voice, test, selection.mapping, not passes)
    return selection.quantified(determiner, clause)
