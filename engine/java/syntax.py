"""Parsing, which never fails, and tree walks, which never recurse."""

from __future__ import annotations

import threading
from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

import tree_sitter_java
from rapidfuzz.distance import Postfix, Prefix
from tree_sitter import Language, Node, Parser, Tree

from limner.engine.java.stand_ins import MISREAD, with_stand_ins
from limner.engine.java.text import Source

LANGUAGE = Language(tree_sitter_java.language())
COMMENTS = frozenset({"line_comment", "block_comment"})
TYPE_DECLARATIONS = frozenset(
    {
        "class_declaration",
        "interface_declaration",
        "enum_declaration",
        "record_declaration",
        "annotation_type_declaration",
    }
)
CALLABLES = frozenset({"method_declaration", "constructor_declaration", "compact_constructor_declaration"})
_MOST_REREAD_BYTES = 10_000_000


class _Parsed(NamedTuple):
    data: bytes
    tree: Tree


class JavaFile:
    """One parsed version of a file. `path` is None for a buffer that has no file."""

    def __init__(self, text: str, path: Path | None = None) -> None:
        self.text = text
        self.path = path
        self.source = Source(text)
        self._tree: Tree | None = None
        self._parsing = threading.Lock()
        self._earlier: _Parsed | None = None
        self._parsed: _Parsed | None = None

    def edited(self, text: str) -> JavaFile:
        """Another version. If this one has been parsed, only what differs will be parsed again."""
        other = JavaFile(text, self.path)
        other._earlier = self._parsed or self._earlier
        return other

    @property
    def tree(self) -> Tree:
        """Parsed on first use, since most keystrokes need only the text."""
        with self._parsing:
            if self._tree is None:
                self._tree, self._parsed = _parse(_with_comments_closed(self.source.data), self._earlier)
                self._earlier = None
            return self._tree

    @property
    def root(self) -> Node:
        return self.tree.root_node

    def start(self, node: Node) -> int:
        return self.source.offset_of_byte(node.start_byte)

    def end(self, node: Node) -> int:
        return self.source.offset_of_byte(node.end_byte)

    def node_at(self, offset: int) -> Node:
        """The smallest node that covers the character at `offset`."""
        byte = self.source.byte(offset)
        return self.root.descendant_for_byte_range(byte, byte + 1) or self.root


def _parse(data: bytes, earlier: _Parsed | None) -> tuple[Tree, _Parsed]:
    """The tree to read, and the one of the data as it is, from which a later version can start."""
    parser = Parser(LANGUAGE)  # cheap to make, and not safe to share between threads
    tree = plain = parser.parse(data, _moved_to(data, earlier)) if earlier else parser.parse(data)
    if (tree.root_node.has_error or MISREAD.search(data)) and (older := with_stand_ins(data)) != data:
        tree = parser.parse(buffer := bytearray(older))
        buffer[:] = data  # Nodes read their text from this buffer, so nobody sees a stand-in.
    return tree, _Parsed(data, plain)


def _moved_to(data: bytes, earlier: _Parsed) -> Tree:
    """A copy of the earlier tree that knows which one range has changed."""
    old, tree = earlier.data, earlier.tree.copy()
    start = Prefix.similarity(old, data)
    kept = Postfix.similarity(old[start:], data[start:])
    ends = (old, start), (old, len(old) - kept), (data, len(data) - kept)
    points = [(text.count(b"\n", 0, at), at - text.rfind(b"\n", 0, at) - 1) for text, at in ends]
    tree.edit(ends[0][1], ends[1][1], ends[2][1], points[0], points[1], points[2])
    return tree


def _with_comments_closed(data: bytes) -> bytes:
    """The parser reads on to the end from each `/*` that is never closed, which takes quadratic time."""
    is_costly = data.count(b"/*", data.rfind(b"*/") + 1) * len(data) > _MOST_REREAD_BYTES
    return data + b"\n/**/" if is_costly else data


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def name_of(declaration: Node) -> str:
    return text_of(declaration.child_by_field_name("name"))


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments. Of `modifiers`, the keywords too."""
    if node is None:
        return []
    children = node.children if node.type == "modifiers" else node.named_children
    return [child for child in children if child.type not in COMMENTS]


def type_node(declaration: Node) -> Node | None:
    """The type as written. The grammar gives a varargs parameter no field for it."""
    if declaration.type == "spread_parameter":
        return next((part for part in parts(declaration) if part.type != "modifiers"), None)
    return declaration.child_by_field_name("type")


def import_kind(declaration: Node) -> str:
    """`static`, `module` or nothing."""
    return text_of(child_of_type(declaration, "static"))


def is_late_constructor_call(node: Node) -> bool:
    """Whether this is a `super(…)` or `this(…)` after other statements, which the tree holds as a method's call."""
    return node.type == "method_invocation" and name_of(node) in ("super", "this")


def child_of_type(node: Node, *kinds: str) -> Node | None:
    return next((child for child in node.children if child.type in kinds), None)


def walk(root: Node, skip: Container[str] = ()) -> Iterator[Node]:
    """Named nodes in source order. Nodes of the `skip` types are given but not entered."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if node is root or node.type not in skip:
            stack.extend(reversed(node.named_children))


def path_to(root: Node, node: Node) -> list[Node]:
    """From `root` down to `node`. `Node.parent` starts from the root each time, so climbing with it is quadratic."""
    path = [root]
    while path[-1] != node and (child := path[-1].child_with_descendant(node)):
        path.append(child)
    return path


def is_doc(comment: str) -> bool:
    """A rule of slashes is not, whatever javac makes of it."""
    return comment.startswith(("/**", "///")) and comment != "/**/" and not comment.startswith("////")


def doc_comment(declaration: Node) -> str:
    """The `/** */` comment or the run of `///` lines before a declaration, as written; empty when there is none."""
    lines: list[str] = []
    node = declaration.prev_sibling
    while node and node.type in COMMENTS:
        text = text_of(node)
        if text.startswith("///") and is_doc(text):
            lines.append(text.rstrip())
        elif lines:
            break
        elif is_doc(text):
            return text
        node = node.prev_sibling
    return "\n".join(reversed(lines))
