"""Spaces and line breaks for a body that the Latent Predictor Network wrote without any."""

from __future__ import annotations

from tree_sitter import Node

from limner.engine.generate.lpn.methods import would_join
from limner.engine.java.lexer import TOKEN
from limner.engine.java.syntax import JavaFile, text_of

INDENT = "    "
_WHOLE = frozenset({"string_literal", "character_literal"})
_BLOCKS = frozenset({"block", "constructor_body", "class_body", "switch_block"})
_SPACED_OPERATORS = frozenset(
    {
        "binary_expression",
        "assignment_expression",
        "ternary_expression",
        "variable_declarator",
        "lambda_expression",
        "assert_statement",
        "switch_rule",
        "catch_type",
        "resource",
        "instanceof_expression",
    }
)
_SPACE_AFTER = frozenset(
    {",", ";", "if", "for", "while", "switch", "catch", "try", "synchronized", "return", "throw", "assert", "case"}
    | {"else", "yield", "extends"}
)
# The tokens of the first are spaced as a part of the second.
_MERGED = frozenset({("local_variable_declaration", "for_statement"), ("type_arguments", "method_invocation")})
_FOLLOW_A_BLOCK = frozenset({"else", "catch", "finally", ")", ",", ";", "."})


def laid_out(body: str) -> str | None:
    """Conventional Java, indented by `INDENT`; None when `body` is not a sequence of statements."""
    opening = "class C{C(){"
    file = JavaFile(f"{opening}{body}}}}}")
    block = file.node_at(len(opening) - 1).parent
    if file.root.has_error or block is None or file.end(block) != len(file.text) - 1:
        return None
    out, depth = [], 0
    tokens = _tokens(block)[1:-1]
    for (before, before_in), (token, token_in) in zip([("", ""), *tokens], tokens):
        closes = token == "}" and token_in in _BLOCKS
        opened = before == "{" and before_in in _BLOCKS
        depth += opened - closes
        if not before or (opened and closes):
            gap = ""
        elif opened or closes or _ends_line(before, before_in, token, token_in):
            gap = "\n" + INDENT * depth
        else:
            gap = " " * _is_spaced(before, before_in, token, token_in)
        out.append(gap + token)
    return "".join(out)


def spaced(fragment: str) -> str:
    """The best that can be done for a part of a statement, which has no tree."""
    for closing in (";", ");", "));", ")));"):
        for opening in ("", "x="):
            if (whole := laid_out(opening + fragment + closing)) is not None:
                return whole[4 * bool(opening) : -len(closing)]
    return TOKEN.sub(lambda token: ", " if token[0] == "," else token[0], fragment)


def _tokens(root: Node) -> list[tuple[str, str]]:
    """Each token's text and its parent's type."""
    tokens, stack = [], [(root, "")]
    while stack:
        node, parent = stack.pop()
        if node.type in _WHOLE or not node.child_count:
            tokens.append((text_of(node), parent if not node.is_named else ""))
        else:
            stack += [(child, parent if (node.type, parent) in _MERGED else node.type) for child in node.children[::-1]]
    return tokens


def _ends_line(before: str, before_in: str, token: str, token_in: str) -> bool:
    if before == "}" and before_in in _BLOCKS:
        return token not in _FOLLOW_A_BLOCK and token_in != "do_statement"
    return before == ";" and before_in not in ("for_statement", "resource_specification")


def _is_spaced(before: str, before_in: str, token: str, token_in: str) -> bool:
    if token in (";", ",", ")", ".", "::") or before in ("(", ".", "::"):
        return False
    if would_join(before[-1], token[0]) or before in _SPACE_AFTER or {before_in, token_in} & _SPACED_OPERATORS:
        return True
    if ":" in (before, token):
        return before == ":" or token_in == "enhanced_for_statement"
    if token == "{":
        return before != "{"
    if before == ")":
        return before_in in ("cast_expression", "parenthesized_expression") or before_in.endswith("for_statement")
    word = token[0].isalpha() or token[0] in "_$"
    return word and before in (">", "]", "}", "?") and before_in != "method_invocation"
