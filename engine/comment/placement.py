"""Where a new comment goes, and in which style."""

from __future__ import annotations

from tree_sitter import Node

from limner.engine.comment.render import Description, comment_lines
from limner.engine.java.syntax import COMMENTS, JavaFile, doc_comment, walk
from limner.engine.java.text import LINE_END, Edit

_CODE = ("block", "constructor_body", "variable_declarator", "modifiers", "formal_parameters")
_TAB_WIDTH = 4


def prefers_markdown(file: JavaFile) -> bool:
    """Whether `///` doc comments outnumber `/** */`. Hints in bodies and rules of slashes are neither."""
    if "///" not in file.text:
        return False
    declarations = (node for node in walk(file.root, _CODE) if node.type.endswith(("_declaration", "enum_constant")))
    comments = [doc_comment(node) for node in declarations if node.type not in COMMENTS]
    markdown = sum(comment.startswith("///") for comment in comments)
    return markdown > sum(comment.startswith("/**") for comment in comments)


def insertion(file: JavaFile, node: Node, description: Description, markdown: bool) -> Edit:
    """Above the annotations, which are part of `node`, and below any plain comment."""
    source, start = file.source, file.start(node)
    indent = source.indent_at(start)
    ending = LINE_END.match(file.text, source.line_end(start))
    newline = ending[0] if ending else source.newline
    opens_line = not file.text[source.line_start(start) : start].strip(" \t\f\ufeff")
    lines = comment_lines(description, len(indent.expandtabs(_TAB_WIDTH)), markdown)
    return Edit(start, start, (newline + indent).join([*([] if opens_line else [""]), *lines, ""]))
