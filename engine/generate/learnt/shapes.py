"""Code as the models write it: its structure for the GED, and its operations and slots in order for the LPN."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from tree_sitter import Node

from limner.engine.generate.hint.tokens import number_in
from limner.engine.generate.learnt.slots import Abstract
from limner.engine.java.syntax import JavaFile, parts, text_of
from limner.engine.sketch.grammar import Branch, Call, Catch, Lambda, Loop, Sketch, Step, Try, calls_of

_OPERATORS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne", "&&": "and", "||": "or", "!": "not"}
_OPERATORS |= {"+": "plus", "-": "minus", "*": "times", "/": "over", "%": "modulo", "?": "choice"}
_OPERATORS |= {"+=": "plus", "-=": "minus", "*=": "times", "/=": "over", "++": "plus", "--": "minus"}
_KEYWORDS = frozenset({"if", "else", "for", "while", "try", "catch", "throw", "continue", "break", "new"})
_VALUES = frozenset({"null_literal", "true", "false"})
_TEXTS = frozenset({"string_literal", "character_literal"})
# They follow from the types, whatever the hint says.
_PLUMBING = frozenset({"stream", "collect", "toList", "valueOf", "boxed"})
_UNSAID = frozenset({"type_arguments", "line_comment", "block_comment"})


def parsed(code: str) -> Node:
    """`code` is statements or an expression."""
    return JavaFile(code if code.rstrip().endswith((";", "}")) else f"return {code};").root


def outline(code: Node, hint: Abstract, own: Container[str]) -> list[str]:
    """`own` are the names at hand. One that no slot stands for is `unsaid`, so code pays for using it."""
    slots = {name: piece.text for piece in reversed(hint.pieces) for name in piece.names}
    words = []
    for leaf in _leaves(code):
        text, kind = text_of(leaf), leaf.type
        if kind.endswith(("integer_literal", "point_literal")):
            number = number_in(text.rstrip("LlFfDd").removesuffix(".0"))
            words.append(slots.get(str(number)) or ("zero" if number == 0 else "numeral"))
        elif kind in _TEXTS:
            words.append(slots.get(text) or slots.get(text.strip('"')) or "quoted")
        elif kind in ("identifier", "type_identifier") and (text in slots or text in own):
            words += [slots.get(text, "unsaid")] if text in slots or text[0].islower() or text.isupper() else []
        elif operation := _operation(leaf) or (text if kind in _KEYWORDS else ""):
            words.append(re.sub("[^a-z]", "", operation.lower()) or "unsaid")
    return words


def structure(code: Node, own: Container[str]) -> Sketch:
    """Calls and operators by their bare names, without the project's own. Never empty."""
    return _steps(code, own) or (_call("value"),)


def _steps(node: Node | None, own: Container[str]) -> Sketch:
    if node is None or node.type in _UNSAID or node.type in _TEXTS:
        return ()

    def under(field: str) -> Sketch:
        return _steps(node.child_by_field_name(field), own)

    def test(field: str) -> tuple[Call, ...]:
        return tuple(calls_of(under(field)))

    match node.type:
        case "if_statement" | "ternary_expression":
            return (Branch(test("condition"), under("consequence"), under("alternative")),)
        case "enhanced_for_statement" | "for_statement" | "while_statement":
            return (Loop(test("value") + test("condition"), under("body")),)
        case "lambda_expression":
            return (Lambda(body),) if (body := under("body")) else ()
        case "try_statement" if catches := [part for part in parts(node) if part.type == "catch_clause"]:
            return (Try(under("body"), tuple(Catch("Exception", _steps(part, own)) for part in catches)),)
        case "throw_statement":
            return (_call("throw"),)
    if node.child_count:
        return tuple(step for child in node.children for step in _steps(child, own))
    name = node.type if node.type in _KEYWORDS else _operation(node)
    return (_call(name),) if name and text_of(node) not in own else ()


def _call(name: str) -> Step:
    return Call(f"code.{name}()")


def _leaves(node: Node) -> Iterator[Node]:
    if node.type in _TEXTS or not node.child_count:
        yield node
    elif node.type not in _UNSAID:
        for child in node.children:
            yield from _leaves(child)


def _operation(leaf: Node) -> str:
    """The name of the operator, method or keyword value that the leaf is; else empty."""
    parent, text = leaf.parent, text_of(leaf)
    if leaf.type in _VALUES:
        return text
    if leaf.type != "identifier" or parent is None:
        return _OPERATORS.get(leaf.type, "")
    is_called = parent.type == "method_invocation" and parent.child_by_field_name("name") == leaf
    is_referred_to = parent.type == "method_reference" and parent.children[-1] == leaf
    return text if (is_called or is_referred_to) and text not in _PLUMBING else ""
