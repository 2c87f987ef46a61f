"""A loop over a collection that does one thing to the elements that it selects."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.comment.declarations import type_text
from limner.engine.comment.facts.body import LOOPS, arguments_of, bare, created, holds, statements_of
from limner.engine.comment.facts.expressions.selections import Selection
from limner.engine.comment.facts.expressions.streams import extreme
from limner.engine.comment.facts.expressions.voice import ELEMENT, TooIntricateError, Voice
from limner.engine.java.syntax import name_of, parts, text_of, walk

_COUNTING = re.compile(
    r"for\(int(\w+)=0;\1<(?:[\w.]+?\.(?:length|size\(\)|length\(\))|(size|count));(?:\1\+\+|\+\+\1)\)"
)
_MOST_STEPS = 6


class Loop(NamedTuple):
    """`voice` knows the loop's variables. `statements` run for each selected element."""

    selection: Selection
    voice: Voice
    statements: list[Node]
    counter: str


def read_loop(voice: Voice, loop: Node, filtering: bool = True) -> Loop:
    block, index = loop.child_by_field_name("body"), ""
    collection = loop.child_by_field_name("value")
    if loop.type == "enhanced_for_statement" and collection:
        selection = Selection.of(voice, collection, type_text(loop.child_by_field_name("type")))
        voice = voice.binding({name_of(loop): ELEMENT})
    else:
        header = (loop.text or b"")[: block.start_byte - loop.start_byte].decode(errors="replace") if block else ""
        counting, bound = _COUNTING.fullmatch("".join(header.split())), loop.child_by_field_name("condition")
        collection = parts(bound)[-1].child_by_field_name("object") if counting and bound else None
        if counting and counting[2] and counting[2] not in voice.body.parameters:  # the used part of an array
            used = (parts(node) for node in walk(loop) if node.type == "array_access")
            collection = next((pair[0] for pair in used if text_of(pair[-1]) == counting[1]), None)
        if not counting or not collection:
            raise TooIntricateError
        index, whole = counting[1], text_of(collection)
        selection = Selection.of(voice, collection)
        if voice.body.family(collection) == "string":
            selection.element = "character"
        forms = (f"{whole}[{index}]", f"{whole}.get({index})", f"{whole}.charAt({index})")
        voice = voice.binding({index: None, **dict.fromkeys(forms, ELEMENT)})
    statements = statements_of(block)
    for _ in range(_MOST_STEPS):
        first = statements[0] if statements else loop
        condition, arm = first.child_by_field_name("condition"), statements_of(first.child_by_field_name("consequence"))
        is_filter = filtering and first.type == "if_statement" and not first.child_by_field_name("alternative")
        if first.type == "local_variable_declaration" and statements[1:]:
            statements = statements[1:]
        elif is_filter and condition and [text_of(statement) for statement in arm] == ["continue;"]:
            selection.filters.append(voice.clause(condition, False))
            statements = statements[1:]
        elif is_filter and condition and len(statements) == 1:
            selection.filters.append(voice.clause(condition))
            statements = arm
        else:
            break
    return Loop(selection, voice, statements, index)


def loop_filling(voice: Voice, local: Node) -> Node | None:
    """The one loop, at the level of the local's declaration, that makes every change to it."""
    body = voice.body
    changes, declaration = body.writes(local) + body.uses(local), body.declaration(local)
    statement = declaration.parent if declaration else None
    loops = [node for node in parts(statement.parent) if node.type in LOOPS] if statement and changes else []
    if body.family(local):  # any call may change a collection
        changes += [other for other in body.mentions(local) if other.end_byte <= local.start_byte]
    found = [loop for loop in loops if all(holds(loop, change) for change in changes)]
    return found[0] if found and found[0].end_byte <= local.start_byte else None


def accumulated(voice: Voice, local: Node, node: Node) -> str:
    """What a local holds after the loop `node` has filled it."""
    name, initial = text_of(local), voice.body.initial(local)
    if initial is None:
        raise TooIntricateError
    if best := _best(voice, name, initial, node):
        return best
    selection, voice, statements, _ = read_loop(voice.binding({name: None}), node)
    if len(statements) != 1 or statements[0].type != "expression_statement":
        raise TooIntricateError
    step, start = parts(statements[0])[0], text_of(initial)
    from_zero = bool(re.fullmatch(r"0(?:\.0)?[LlDdFf]?|\w+\.ZERO", start))
    compact = "".join(text_of(step).split())
    if from_zero and compact in (f"{name}++", f"++{name}", f"{name}+=1"):
        return f"the number of {selection.many('')}"
    term = step.child_by_field_name("right")
    if from_zero and term and not compact.startswith(f"{name}+="):
        adds = name_of(term) in ("add", "plus") or text_of(term.child_by_field_name("operator")) == "+"
        is_sum = compact.startswith(f"{name}=") and adds and text_of(parts(term)[0]) == name
        term = (arguments_of(term) or parts(term))[-1] if is_sum else None
    if from_zero and term:
        selection.mapping = voice.value(term)
        return f"the sum of {selection.values()}"
    is_empty = all(voice.body.resolver.type_of(capacity).name == "int" for capacity in arguments_of(initial))
    container = re.search("(?:List|Set)$", created(initial)) if is_empty else None
    if container and compact.startswith(f"{name}.add(") and len(arguments_of(step)) == 1:
        selection.mapping = voice.value(arguments_of(step)[0])
        return f"a new {container[0].lower()} of {selection.values()}"
    raise TooIntricateError


def _extreme_value(voice: Voice, name: str, initial: Node, node: Node) -> str:
    """`if (x > most) most = x;` or `most = Math.max(most, x);`, starting from the first element."""
    whole, element = text_of(node.child_by_field_name("value")), name_of(node)
    if text_of(initial) not in (f"{whole}[0]", f"{whole}.get(0)"):
        return ""
    step = re.sub(r"[\s{}]", "", text_of(node.child_by_field_name("body")))
    for most, operator, function in (("largest", ">", "max"), ("smallest", "<", "min")):
        if step in (f"if({element}{operator}{name}){name}={element};", f"{name}=Math.{function}({name},{element});"):
            return f"the {most} of {read_loop(voice, node, filtering=False).selection.many()}"
    return ""


def _best(voice: Voice, name: str, initial: Node, node: Node) -> str:
    """`if (best == null || x.size() > best.size()) best = x;`"""
    if initial.type != "null_literal":
        return _extreme_value(voice, name, initial, node)
    selection, voice, statements, _ = read_loop(voice, node, filtering=False)
    test = statements[0].child_by_field_name("condition") if len(statements) == 1 else None
    if not test or statements[0].child_by_field_name("alternative"):
        return ""
    arm = "".join(text_of(statements[0].child_by_field_name("consequence")).split()).strip("{}")
    sides, element = parts(bare(test)), name_of(node)
    if arm != f"{name}={element};" or not "".join(text_of(test).split()).startswith(f"({name}==null||"):
        return ""
    clause = voice.binding({name: "the best"}).clause(sides[-1])
    compared = rf"the ([\w ]+) of {ELEMENT} is (greater than|less than|after|before) the \1 of the best"
    found = re.fullmatch(compared, clause)
    best = found and extreme(selection, found[1], found[2] in ("greater than", "after"))
    return f"{best}, or `null` if there is none" if best else ""
