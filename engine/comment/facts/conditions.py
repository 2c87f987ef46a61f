"""The conditions under which a statement runs, in words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from limner.engine.comment.declarations import type_text
from limner.engine.comment.phrases import code, indefinite, is_speakable, noun, spoken
from limner.engine.comment.summary.sentences import words_of
from limner.engine.english.identifiers import word_set
from limner.engine.java.syntax import child_of_type, name_of, parts, text_of, walk

# Code inside these runs at another time than the declaration's own.
DEFERRED = frozenset({"lambda_expression", "class_body", "interface_body", "enum_body"})
_LONGEST_CODE = 60
_DEEPEST = 6
_MOST_GUARDS = 3
_LEAVING = ("return_statement", "throw_statement")
_STATES = word_set("cancelled closed connected destroyed disposed finished frozen initialized running started stopped")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
# What an operator says, and what its negation says.
_COMPARISONS = {
    "==": ("is", "is not"),
    "!=": ("is not", "is"),
    "<": ("is less than", "is not less than"),
    ">": ("is greater than", "is not greater than"),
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
_RELATIONS = {
    "equals": ("equals", "does not equal"),
    "contains": ("contains", "does not contain"),
    "containsKey": ("has the key", "lacks the key"),
    "startsWith": ("starts with", "does not start with"),
    "endsWith": ("ends with", "does not end with"),
    "matches": ("matches", "does not match"),
}
_FILE_TESTS = {
    "exists": ("exists", "does not exist"),
    "isDirectory": ("is a directory", "is not a directory"),
    "isFile": ("is a file", "is not a file"),
    "isRegularFile": ("is a regular file", "is not a regular file"),
    "hasNext": ("has more elements", "has no more elements"),
    "isNaN": ("is NaN", "is not NaN"),
}


class TooIntricateError(Exception):
    """The condition would not read better than the code."""


class Conditions:
    """For one body. `subject` is what the declaration belongs to: "this pool"."""

    def __init__(self, body: Node | None, subject: str) -> None:
        self._subject = subject
        nodes = list(walk(body, DEFERRED)) if body else []
        declarators = [node for node in nodes if node.type == "variable_declarator"]
        loops = [node for node in nodes if node.type == "enhanced_for_statement"]
        assigned = Counter(map(name_of, declarators + loops))
        assigned.update(text_of(parts(n)[0]) for n in nodes if n.type in ("assignment_expression", "update_expression"))
        self.initial = {name_of(node): value for node in declarators if (value := node.child_by_field_name("value"))}
        # A reader of the comment sees no local variable, so one that never changes is spelled as its value.
        self.constant = {name: value for name, value in self.initial.items() if assigned[name] == 1}
        self._locals = {name: f"the {noun(name)}" for name in map(name_of, declarators) if _is_a_word(name)}
        for loop in loops:
            elements = text_of(loop.child_by_field_name("value"))
            if assigned[name_of(loop)] == 1 and len(elements) <= _LONGEST_CODE:
                self._locals[name_of(loop)] = f"an element of {code(elements)}"

    def guard(self, path: Sequence[Node], after_exits: bool = True) -> str | None:
        """When the last node of a path from the body is reached. Empty: always. None: it cannot be put briefly."""
        try:
            guards = dict(self._guards(path))
            clauses = [*guards.values(), *(self._after_exits(path[max(guards, default=0) :]) if after_exits else ())]
        except TooIntricateError:
            return None
        if len(clauses) > _MOST_GUARDS:
            return None
        return " and ".join(f"either {c}" if " or " in c and len(clauses) > 1 else c for c in clauses)

    def words(self, condition: Node, holds: bool = True) -> str | None:
        try:
            return self._words(condition, holds, 0)
        except TooIntricateError:
            return None

    def is_null(self, value: Node) -> str | None:
        try:
            return f"{self._value(value)} is `null`"
        except TooIntricateError:
            return None

    def _guards(self, path: Sequence[Node]) -> Iterator[tuple[int, str]]:
        """Each with the place in `path` of the code that it guards."""
        for place, ((parent, child), following) in enumerate(zip(pairwise(path), [*path[2:], None]), 1):
            condition = parent.child_by_field_name("condition")
            if parent.type in ("if_statement", "ternary_expression") and condition and child != condition:
                holds = child == parent.child_by_field_name("consequence")
                # In `else if`, the arm's own condition says enough.
                if holds or child.type != "if_statement" or following != child.child_by_field_name("consequence"):
                    yield place, self._words(condition, holds, 0)
            elif parent.type == "catch_clause":
                caught = caught_by(parent)
                named = f"{indefinite(' or '.join(map(code, caught)))} occurs"
                yield place, "the operation fails" if caught in (["Exception"], ["Throwable"]) else named
            elif parent.type == "switch_expression" and condition and following and child != condition:
                yield place, self._case(condition, following)

    def _after_exits(self, path: Sequence[Node]) -> Iterator[str]:
        """A statement runs when the `if (...) return` statements before it have not."""
        for parent, child in pairwise(path):
            if parent.type.endswith("_statement") and parent.type.startswith(("for", "enhanced_for", "while", "do")):
                raise TooIntricateError
            for earlier in parts(parent) if parent.type in ("block", "constructor_body") else ():
                if earlier == child:
                    break
                if any(node.type == "return_statement" for node in walk(earlier, DEFERRED)):
                    condition, arm = (earlier.child_by_field_name(field) for field in ("condition", "consequence"))
                    last = (parts(arm) or [arm])[-1] if arm and arm.type == "block" else arm
                    if not (condition and last and last.type in _LEAVING) or earlier.child_by_field_name("alternative"):
                        raise TooIntricateError
                    yield self._words(condition, False, 0)

    def _case(self, selector: Node, arm: Node) -> str:
        labels = [label for label in arm.named_children if label.type == "switch_label"]
        earlier = arm.prev_named_sibling
        while earlier and all(part.type == "switch_label" for part in parts(earlier)):  # these fall through
            labels, earlier = parts(earlier) + labels, earlier.prev_named_sibling
        if any(child_of_type(label, "default") for label in labels):
            return f"{self._value(selector)} is none of the expected values"
        if not labels or any(child_of_type(label, "pattern", "guard") for label in labels):
            raise TooIntricateError
        return f"{self._value(selector)} is {' or '.join(self._value(v) for label in labels for v in parts(label))}"

    def _words(self, node: Node, holds: bool, depth: int) -> str:
        if depth > _DEEPEST:
            raise TooIntricateError
        node = self._bare(node)
        operator = text_of(node.child_by_field_name("operator"))
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if operator == "!":
            return self._words(parts(node)[-1], not holds, depth + 1)
        if left and right and operator in ("&&", "||"):
            joint, other = (" and ", " or ") if (operator == "&&") == holds else (" or ", " and ")
            sides = [self._words(side, holds, depth + 1) for side in (left, right)]
            return _joined([f"({side})" if other in _prose(side) else side for side in sides], joint)
        if left and right and operator in _COMPARISONS:
            if left.type.endswith("literal") and not right.type.endswith("literal"):
                left, right, operator = right, left, _MIRRORED.get(operator, operator)
            if text_of(right) == "0" and operator in ("==", "!=", ">") and (whole := _measured(self._bare(left))):
                return f"{self._value(whole)} is {'empty' if (operator == '==') == holds else 'not empty'}"
            if text_of(right) == "0":
                return f"{self._value(left)} {_SIGNS[operator][not holds]}"
            return f"{self._value(left)} {_COMPARISONS[operator][not holds]} {self._value(right)}"
        if left and right and node.type == "instanceof_expression":
            return f"{self._value(left)} {'is' if holds else 'is not'} {indefinite(code(type_text(right)))}"
        if node.type == "method_invocation" and (asked := self._call(node, holds)):
            return asked
        if (state := text_of(node).removeprefix("this.")) in _STATES and state not in self.initial:
            return f"{self._subject} {'is' if holds else 'is not'} {state}"
        flag = code(text_of(node)) if node.type == "identifier" else self._value(node)
        return f"{flag} is {code(str(holds).lower())}"

    def _call(self, call: Node, holds: bool) -> str:
        name, receiver = name_of(call), call.child_by_field_name("object")
        operands = parts(call.child_by_field_name("arguments"))
        # A static helper speaks of its first argument: Files.exists(path), Objects.equals(a, b).
        if receiver and not (operands and re.fullmatch(r"(\w+\.)*[A-Z]\w*[a-z]\w*", text_of(receiver))):
            operands.insert(0, receiver)
        elif not receiver and operands:
            return ""
        subject = self._value(operands[0]) if operands else self._subject
        verb, *rest = words_of(name) or ("",)
        if len(operands) == 2 and name in _RELATIONS:
            return f"{subject} {_RELATIONS[name][not holds]} {self._value(operands[1])}"
        if len(operands) > 1 or not name.isascii():
            return ""
        if name in _FILE_TESTS:
            return f"{subject} {_FILE_TESTS[name][not holds]}"
        if verb == "is" and rest:
            negated = rest[0] == "not" and len(rest) > 1
            state = spoken(rest[negated:])
            state = f"({state})" if {"or", "and"} & set(rest) and holds == negated else state
            return f"{subject} {'is' if holds != negated else 'is not'} {state}"
        if verb == "has" and rest:
            return f"{subject} {'has' if holds else 'has no'} {spoken(rest)}"
        return f"{subject} {'can' if holds else 'cannot'} {spoken(rest)}" if verb == "can" and rest else ""

    def _value(self, node: Node) -> str:
        node = self._bare(node)
        if node.type == "this":
            return self._subject
        if whole := _measured(node):
            return f"the {_member(node)} of {code(text_of(whole))}"
        if node.end_byte - node.start_byte > _LONGEST_CODE or node.has_error:
            raise TooIntricateError
        return self._locals.get(text_of(node)) or code(text_of(node))

    def _bare(self, node: Node) -> Node:
        while node.type == "parenthesized_expression" and parts(node):
            node = parts(node)[0]
        value = self.constant.get(text_of(node)) if node.type == "identifier" else None
        brief = value and value.end_byte - value.start_byte <= _LONGEST_CODE and "creation" not in value.type
        return value if value and brief else node


def caught_by(clause: Node) -> list[str]:
    parameter = child_of_type(clause, "catch_formal_parameter")
    return [type_text(kind) for kind in parts(parameter and child_of_type(parameter, "catch_type"))] or ["Throwable"]


def _is_a_word(name: str) -> bool:
    return len(name) > 3 and is_speakable(name) and not name.endswith("ed")


def _member(node: Node) -> str:
    return name_of(node) or text_of(node.child_by_field_name("field"))


def _measured(node: Node) -> Node | None:
    """`items`, of `items.length` or `items.size()`."""
    whole = node.child_by_field_name("object")
    measures = _member(node) in ("length", "size") and not parts(node.child_by_field_name("arguments"))
    return whole if whole and measures and whole.type != "this" and len(text_of(whole)) <= _LONGEST_CODE else None


def _prose(clause: str) -> str:
    return re.sub(r"`[^`]*`|\([^()]*\)", "", clause)


def _joined(sides: list[str], joint: str) -> str:
    """ "`a` is `null` or `a` is empty" becomes "`a` is `null` or empty"."""
    subject = re.match(r"(?:an element of )?`[^`]*` is (?!not )", sides[0])
    if subject and sides[1].startswith(subject[0]) and not any(_prose(side).count(" is ") > 1 for side in sides):
        return sides[0] + joint + sides[1].removeprefix(subject[0])
    return joint.join(sides)
