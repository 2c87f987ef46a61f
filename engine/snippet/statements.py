"""A snippet's text, parsed by itself."""

from __future__ import annotations

from tree_sitter import Node

from limner.engine.java.lexer import LEXEME
from limner.engine.java.syntax import JavaFile, name_of, parts

#: One level of a snippet, before it gets the file's style.
INDENT = "    "
_PRIMARY = frozenset({"parenthesized_expression", "object_creation_expression"})
_OPENING = "class C { C() {\n"


class Statements:
    """`nodes` is empty for text that is not a sequence of statements, such as text that closes the method."""

    def __init__(self, code: str) -> None:
        self._file = JavaFile(f"{_OPENING}{code}\n}}}}")
        body = self._file.node_at(len(_OPENING) - 2).parent
        is_sound = body and not self._file.root.has_error and self._file.end(body) == len(self._file.text) - 1
        self.nodes = parts(body) if is_sound else []

    def start(self, node: Node) -> int:
        return self._file.start(node) - len(_OPENING)

    def end(self, node: Node) -> int:
        return self._file.end(node) - len(_OPENING)

    @property
    def declared(self) -> list[str]:
        """The locals that the code after the snippet sees."""
        return [name_of(part) for node in self.nodes for part in node.children_by_field_name("declarator")]


def is_primary(expression: str) -> bool:
    """Whether it needs no brackets before a dot."""
    values = [value for node in Statements(f"return {expression};").nodes for value in parts(node)]
    return bool(values) and (values[0].type in _PRIMARY or not values[0].type.endswith("_expression"))


def without_text(code: str) -> str:
    """Comments and the insides of literals are blanked, so that a pattern finds only code. No offset moves."""

    def blanked(lexeme: str) -> str:
        if lexeme.startswith(("//", "/*")):
            return " " * len(lexeme)
        return f'"{" " * (len(lexeme) - 2)}"' if lexeme[0] in "\"'" and len(lexeme) > 1 else lexeme

    return LEXEME.sub(lambda found: blanked(found[0]), code)
