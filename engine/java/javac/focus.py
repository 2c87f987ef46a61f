"""What javac gets to see of the edited file: not what the edits cannot affect, and not what is half typed.

Text is blanked rather than cut, so offsets stay as they are.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from limner.engine.java.repair import mend_around
from limner.engine.java.syntax import CALLABLES, TYPE_DECLARATIONS, JavaFile, child_of_type, name_of, text_of, walk
from limner.engine.java.text import Edit, apply_edits

_IMPORT = re.compile(r"\bimport\s+([^;]*?)([\w$]+|\*)\s*;")
_NOT_MEMBERS = frozenset({*CALLABLES, "field_declaration", "static_initializer", "block", "modifiers"})


def focused_text(file: JavaFile, edits: Sequence[Edit]) -> tuple[str, str]:
    """The text to compile, and a key that changes with the file's package and the headers of its types."""
    if file.text.startswith(("\ufeff", "#!")):
        end = file.source.line_end(0) if file.text.lstrip("\ufeff").startswith("#!") else 1
        file = JavaFile(_blanked(file.text, [(0, end)]))
    file = mend_around(file, tuple(sorted({edit[:2] for edit in edits if not _IMPORT.search(edit.text)})))
    members = list(walk(file.root, skip=_NOT_MEMBERS))
    headers = [
        file.text[file.start(node) : file.start(node.child_by_field_name("body") or node)]
        for node in members
        if node.type in TYPE_DECLARATIONS
    ]
    key = "\n".join([text_of(child_of_type(file.root, "package_declaration")), *headers])
    callables = [node for node in members if node.type in CALLABLES]
    return _blanked(file.text, list(_unaffected_bodies(file, callables, edits))), key


def _unaffected_bodies(file: JavaFile, callables: list[Node], edits: Sequence[Edit]) -> Iterator[tuple[int, int]]:
    """A new import matters to the bodies that use its name, and a new `throws` clause to the method's callers."""
    changed_names = set()
    spans = [(node, file.start(node), file.end(node)) for node in callables]
    for edit in edits:
        owner = next((node for node, start, end in spans if start <= edit.start and edit.end <= end), None)
        if owner:
            body = owner.child_by_field_name("body")
            if not body or edit.start < file.start(body):
                if owner.type != "method_declaration":
                    return  # Constructors are also called without being named.
                changed_names.add(name_of(owner))
        elif imports := _IMPORT.findall(edit.text):
            if any(name == "*" or path.startswith("module") for path, name in imports):
                return
            changed_names.update(name for _, name in imports)
        elif file.node_at(edit.start).type in ("program", "class_body"):
            return  # A new member may change how any call resolves.
    mentions = re.compile("|".join(rf"(?<![\w$]){re.escape(name)}(?![\w$])" for name in changed_names) or "(?!)")
    for node in callables:
        body = node.child_by_field_name("body")
        if node.type == "method_declaration" and body and not body.children[-1].is_missing:
            start, end = file.start(body), file.end(body)
            if not _touches(edits, start, end) and not mentions.search(file.text, start, end):
                yield start + 1, end - 1


def _touches(edits: Sequence[Edit], start: int, end: int) -> bool:
    return any(edit.start <= end and start <= edit.end for edit in edits)


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    return apply_edits(text, [Edit(start, end, " " * (end - start)) for start, end in spans])
