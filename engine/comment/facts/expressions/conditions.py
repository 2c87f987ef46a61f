"""A condition as a clause, and the conditions under which a statement runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from limner.engine.comment.declarations import type_text
from limner.engine.comment.facts.body import DEFERRED, LOOPS, arguments_of, bare
from limner.engine.comment.facts.expressions.idioms import TESTS, filled, wording_of
from limner.engine.comment.facts.expressions.voice import ELEMENT, TooIntricateError, Voice, attempt
from limner.engine.comment.phrases import (
    HARNESSES,
    agreeing,
    code,
    indefinite,
    is_adjective,
    is_plural,
    name_words,
    prose_of,
    question,
)
from limner.engine.english.identifiers import FUNCTION_WORDS
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of, walk

_MOST_GUARDS = 3
_LONGEST_GUARD = 170
_LEAVING = ("return_statement", "throw_statement")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
# What an operator says, and what its negation says.
_COMPARISONS = {
    "==": ("is", "is not"),
    "!=": ("is not", "is"),
    "<": ("is less than", "is at least"),
    ">": ("is greater than", "is at most"),
    "<=": ("is at most", "is greater than"),
    ">=": ("is at least", "is less than"),
}
_SIGNS = {
    "==": ("is zero", "is not zero"),
    "!=": ("is not zero", "is zero"),
    "<": ("is negative", "is not negative"),
    ">": ("is positive", "is not positive"),
    "<=": ("is not positive", "is positive"),
    ">=": ("is not negative", "is negative"),
}


def guard(voice: Voice, node: Node, after_exits: bool = True, within: Node | None = None) -> str | None:
    """When `node` is reached, counted from the body or from `within`. Empty: always. None: it cannot be put briefly."""
    path = voice.body.path(node)
    path = path[path.index(within) :] if within in path and within else path
    try:
        guards = dict(_guards(voice, path))
        clauses = [*guards.values(), *(_after_exits(voice, path[max(guards, default=0) :]) if after_exits else ())]
    except TooIntricateError:
        return None
    said = all_of(clauses)
    return said if len(clauses) <= _MOST_GUARDS and len(said) <= _LONGEST_GUARD else None


def all_of(clauses: Sequence[str]) -> str:
    clauses = list(dict.fromkeys(filter(None, clauses)))
    sides = [f"({c})" if " or " in prose_of(c) and len(clauses) > 1 else c for c in clauses]
    return _joined(sides, " and ") if len(sides) == 2 else " and ".join(sides)


def _guards(voice: Voice, path: Sequence[Node]) -> Iterator[tuple[int, str]]:
    """Each with the place in `path` of the code that it guards."""
    for place, ((parent, child), following) in enumerate(zip(pairwise(path), [*path[2:], None]), 1):
        condition = parent.child_by_field_name("condition")
        if parent.type in ("if_statement", "ternary_expression") and condition and child != condition:
            holds = child == parent.child_by_field_name("consequence")
            # In `else if`, the arm's own condition says enough.
            if holds or child.type != "if_statement" or following != child.child_by_field_name("consequence"):
                yield place, voice.clause(condition, holds)
        elif parent.type == "catch_clause":
            caught = caught_by(parent)
            named = f"{indefinite(' or '.join(map(code, caught)))} occurs"
            yield place, "the operation fails" if caught in (["Exception"], ["Throwable"]) else named
        elif parent.type == "switch_expression" and condition and following and child != condition:
            yield place, _case(voice, condition, following)
        elif parent.type == "binary_expression" and _operator(parent) in ("&&", "||") and child != parts(parent)[0]:
            yield place, voice.clause(parts(parent)[0], _operator(parent) == "&&")


def _after_exits(voice: Voice, path: Sequence[Node]) -> Iterator[str]:
    """A statement runs when the `if (...) return` statements before it have not."""
    for parent, child in pairwise(path):
        if parent.type in LOOPS:
            raise TooIntricateError
        for earlier in parts(parent) if parent.type in ("block", "constructor_body") else ():
            if earlier == child:
                break
            if any(node.type == "return_statement" for node in walk(earlier, DEFERRED)):
                condition, arm = (earlier.child_by_field_name(field) for field in ("condition", "consequence"))
                last = (parts(arm) or [arm])[-1] if arm and arm.type == "block" else arm
                if not (condition and last and last.type in _LEAVING) or earlier.child_by_field_name("alternative"):
                    raise TooIntricateError
                yield voice.clause(condition, False)


def _case(voice: Voice, selector: Node, arm: Node) -> str:
    labels = [label for label in arm.named_children if label.type == "switch_label"]
    earlier = arm.prev_named_sibling
    while earlier and all(part.type == "switch_label" for part in parts(earlier)):  # these fall through
        labels, earlier = parts(earlier) + labels, earlier.prev_named_sibling
    if any(child_of_type(label, "default") for label in labels):
        return f"{voice.value(selector)} is none of the expected values"
    if not labels or any(child_of_type(label, "pattern", "guard") for label in labels):
        raise TooIntricateError
    return f"{voice.value(selector)} is {' or '.join(voice.quote(v) for label in labels for v in parts(label))}"


def caught_by(clause: Node) -> list[str]:
    parameter = child_of_type(clause, "catch_formal_parameter")
    return [type_text(kind) for kind in parts(parameter and child_of_type(parameter, "catch_type"))] or ["Throwable"]


def _operator(node: Node) -> str:
    return text_of(node.child_by_field_name("operator"))


def clause_of(voice: Voice, node: Node, holds: bool) -> str:
    node = bare(node)
    operator, left, right = _operator(node), node.child_by_field_name("left"), node.child_by_field_name("right")
    if value := voice.body.constant(node):
        return voice.clause(value, holds)
    if operator == "!":
        return voice.clause(parts(node)[-1], not holds)
    if left and right and operator in ("&&", "||"):
        joint, other = (" and ", " or ") if (operator == "&&") == holds else (" or ", " and ")
        sides = [voice.clause(side, holds) for side in (left, right)]
        return _joined([f"({side})" if other in prose_of(side) else side for side in sides], joint)
    if left and right and operator in _COMPARISONS and node.type == "binary_expression":
        return _comparison(voice, bare(left), operator, bare(right), holds)
    if left and right and node.type == "instanceof_expression":
        return f"{voice.value(left)} {'is' if holds else 'is not'} {indefinite(code(type_text(right)))}"
    if node.type == "method_invocation":
        return _call(voice, node, holds)
    return _flag(voice, node, holds)


def _flag(voice: Voice, node: Node, holds: bool) -> str:
    field = voice.body.field_of(node)
    words = name_words(field)
    is_state = len(words) == 1 + (words[:1] == ("is",)) and is_adjective(words[-1]) and not field.isupper()
    if is_state and voice.has_states and voice.body.resolver.type_of(node).name != "java.lang.Boolean":
        return f"{voice.subject} {'is' if holds else 'is not'} {words[-1]}"
    flag = voice.bound.get(text_of(node)) or (code(field) if field else attempt(voice.quote, node) or voice.value(node))
    return f"{flag} is {code(str(holds).lower())}"


def _comparison(voice: Voice, left: Node, operator: str, right: Node, holds: bool) -> str:
    if left.type.endswith("literal") and not right.type.endswith("literal"):
        left, right, operator = right, left, _MIRRORED.get(operator, operator)
    value, is_same = bare(voice.body.constant(left) or left), (operator == "==") == holds
    receiver, arguments = value.child_by_field_name("object"), arguments_of(value)
    if right.type == "null_literal":
        if receiver and name_of(value) == "get" and len(arguments) == 1 and voice.body.family(receiver) == "map":
            return agreeing(
                voice.value(receiver), f"has {'no' if is_same else 'a'} value for {voice.value(arguments[0])}"
            )
        subject = voice.value(left)
        if (
            value.type == "method_invocation"
            and arguments
            and re.match("the (?!given|result|value|.* from `)", subject)
        ):
            return (
                f"there is no {subject[4:]}"
                if is_same and not is_plural(subject)
                else agreeing(subject, "is `null`" if is_same else "is not `null`")
            )
        return agreeing(subject, "is `null`" if is_same else "is not `null`")
    if text_of(right) in ("0", "0L", "0.0"):
        measure = name_of(value) or text_of(value.child_by_field_name("field"))
        if receiver and measure in ("length", "size") and not arguments and operator in ("==", "!=", ">"):
            return agreeing(voice.value(receiver), "is empty" if is_same else "is not empty")
        if receiver and measure == "signum":
            return agreeing(voice.value(receiver), _SIGNS[operator][not holds])
        if receiver and measure == "compareTo" and len(arguments) == 1:
            left, right = receiver, arguments[0]
        if text_of(right) in ("0", "0L", "0.0") or text_of(right).endswith(".ZERO"):
            return agreeing(voice.value(left), _SIGNS[operator][not holds])
    return agreeing(voice.value(left), f"{_COMPARISONS[operator][not holds]} {voice.value(right)}")


def _call(voice: Voice, call: Node, holds: bool) -> str:
    name, receiver, operands = name_of(call), call.child_by_field_name("object"), arguments_of(call)
    if receiver and name == "get" and not operands and voice.body.family(receiver) == "atomic":
        return _flag(voice, receiver, holds)
    if receiver and name in ("equals", "equalsIgnoreCase") and len(operands) == 1 and _is_constant(receiver):
        manner = "" if name == "equals" else ", ignoring case"
        return f"{voice.value(operands[0])} {'equals' if holds else 'does not equal'} {voice.value(receiver)}{manner}"
    if wording := wording_of(TESTS, call, voice):
        subject, *predicates = wording.split("/")
        return agreeing(filled(subject, call, voice), filled(predicates[not holds], call, voice))
    # A static helper speaks of its argument: Files.exists(path), isBlank(text).
    is_static = bool(receiver and re.fullmatch(r"(\w+\.)*[A-Z]\w*[a-z]\w*", text_of(receiver)))
    sibling = voice.body.sibling(call) if operands else None
    is_static = is_static or bool(sibling and " static " in " " + text_of(sibling).partition("(")[0])
    if len(operands) == is_static:
        about = operands[0] if is_static else receiver
        subject = voice.value(about) if about and about.type != "super" else voice.subject
        verb = name_words(name)[:1]
        asks = "is" + name.capitalize() if len(name_words(name)) == 1 and is_adjective(verb[0]) else name
        # `queue.canRead()` leaves open whether the queue reads or is read.
        is_open = bool(about and re.fullmatch("can[A-Z][a-z]+", name))
        # In `isAtLeastVersion(nine)` the argument is no subject.
        is_open = is_open or (is_static and not (FUNCTION_WORDS - {"not", "or"}).isdisjoint(name_words(name)[1:]))
        is_open = is_open or _asks_another(voice, call)
        if (asked := question(asks, subject, holds)) and not is_open and not asked.startswith(HARNESSES):
            return asked
    if quoted := attempt(voice.quote, call):
        return f"{quoted} is {code(str(holds).lower())}"
    if len(operands) == 1 and ELEMENT in voice.value(operands[0]) and (not receiver or voice.body.field_of(receiver)):
        test = code(f"{text_of(receiver)}.{name}".lstrip("."))
        return agreeing(voice.value(operands[0]), f"{'passes' if holds else 'does not pass'} {test}")
    if receiver and voice.value(receiver) == ELEMENT:
        test = code(name + voice.quote(call.child_by_field_name("arguments") or call).strip("`"))
        return f"{ELEMENT} {'passes' if holds else 'does not pass'} {test}"
    raise TooIntricateError


def _asks_another(voice: Voice, call: Node) -> bool:
    """`hasLoan()` that returns `desk.hasLoan(title)` asks something narrower, and not of this object."""
    sibling = None if arguments_of(call) else voice.body.sibling(call)
    namesakes = (node for node in (walk(sibling) if sibling else ()) if name_of(node) == name_of(call))
    return any(node.child_by_field_name("object") and arguments_of(node) for node in namesakes)


def _is_constant(node: Node) -> bool:
    return node.type == "string_literal" or text_of(node).rpartition(".")[2].isupper()


def _joined(sides: list[str], joint: str) -> str:
    """ "`a` is `null` or `a` is empty" becomes "`a` is `null` or empty"."""
    excluded = re.fullmatch(r"(.*) is not `(?:\w+\.)*[A-Z_]+`", sides[0])
    if excluded and joint == " and " and re.fullmatch(rf"{re.escape(excluded[1])} is `(?:\w+\.)*[A-Z_]+`", sides[1]):
        return sides[1]
    subject = re.match(
        rf"((?:(?:an element of )?`[^`]*`|(?:the|this) [\w ]+?|{ELEMENT}) )(is|are|does) (not )?", sides[0]
    )
    if subject and not any(len(re.findall(" (?:is|are) ", prose_of(side))) > 1 for side in sides):
        is_kind = sides[0][subject.end() :].startswith(("a ", "an "))
        if not subject[3] and subject[2] != "does" and not is_kind and sides[1].startswith(subject[0]):
            return sides[0] + joint + sides[1].removeprefix(subject[0])
        if re.match(rf"{re.escape(subject[1])}(?:is|are|has|have|does|do|cannot|equals|contains|starts) ", sides[1]):
            return sides[0] + joint + sides[1].removeprefix(subject[1])
    return joint.join(sides)
