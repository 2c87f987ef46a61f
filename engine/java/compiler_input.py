"""What javac gets to see of the edited file: not what the edits cannot affect, and not what is half typed.

Text is blanked rather than cut, so offsets stay as they are.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from limner.engine.java.syntax import CALLABLES, TYPE_DECLARATIONS, JavaFile, child_of_type, name_of, text_of, walk
from limner.engine.java.text import Edit, apply_edits

_IMPORT = re.compile(r"\bimport\s+([^;]*?)([\w$]+|\*)\s*;")
_OPENS_BODY = re.compile(r"(?:\)|\bthrows\b[\w\s.,$]*|^\s*static|^)\s*\{\s*(?://.*)?$")
_OPENS_TYPE = re.compile(r"(?<![\w.])(?:class|interface|enum|record)\s+\w")
_NOT_MEMBERS = frozenset({*CALLABLES, "field_declaration", "static_initializer", "block", "modifiers"})
_MOST_REPAIRS = 24


def focused_text(file: JavaFile, edits: Sequence[Edit]) -> tuple[str, str]:
    """The text to compile, and a key that changes with the file's package and the headers of its types."""
    if file.text.startswith(("\ufeff", "#!")):
        end = file.source.line_end(0) if file.text.lstrip("\ufeff").startswith("#!") else 1
        file = JavaFile(_blanked(file.text, [(0, end)]))
    if file.root.has_error:
        spans = {Edit(edit.start, edit.end, "") for edit in edits if not _IMPORT.search(edit.text)}
        file = _repaired(file, tuple(sorted(spans)))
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


@lru_cache(maxsize=2)
def _repaired(file: JavaFile, edits: tuple[Edit, ...]) -> JavaFile:
    """It takes many parses, and one hint's candidates all need the same."""
    return _without_broken_lines(without_broken_bodies(file, edits), edits)


def without_broken_bodies(file: JavaFile, edits: Sequence[Edit]) -> JavaFile:
    """Empties those that no edit touches. They are found by indentation, since one may lack a brace or a quote."""
    source = file.source
    spans: list[tuple[int, int]] = []
    lines = [(start, file.text[start : source.line_end(start)]) for start in source.line_starts]
    opened: dict[str, int] = {}
    for start, line in lines:
        indent = source.indent_at(start)
        inside = opened.pop(indent, None) if line.startswith("}", len(indent)) else None
        if inside and not _touches(edits, inside, start) and JavaFile(f"{{{file.text[inside:start]}}}").root.has_error:
            spans = [span for span in spans if span[1] <= inside] + [(inside, start)]
        if _OPENS_BODY.search(line[-200:]) and not _OPENS_TYPE.search(line):
            opened[indent] = start + len(line)
    blanks = [Edit(start, end, re.sub(r"\S", " ", file.text[start:end])) for start, end in spans]
    return JavaFile(apply_edits(file.text, blanks), file.path) if blanks else file


def _without_broken_lines(file: JavaFile, edits: Sequence[Edit]) -> JavaFile:
    """Blanks lines at or just above a syntax error, each only if that leaves less of the file broken."""
    tried: set[int] = set()
    broken = _broken_spans(file)
    while broken and len(tried) < _MOST_REPAIRS:
        source = file.source
        starts = (
            source.line_starts[line]
            for start, end in broken
            for line in [source.line_of(start), source.line_of(end), *range(source.line_of(start) - 1, 0, -1)[:3]]
        )
        start = next((start for start in starts if start not in tried), None)
        if start is None:
            break
        tried.add(start)
        end = source.line_end(start)
        if file.text[start:end].strip(" \t{}") and not _touches(edits, start, end):
            repaired = JavaFile(_blanked(file.text, [(start, end)]))
            if len(left := _broken_spans(repaired)) < len(broken):
                file, broken = repaired, left
    return file


def _broken_spans(file: JavaFile) -> list[tuple[int, int]]:
    spans, pending = [], [file.root] if file.root.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:
            spans.append((file.start(node), file.end(node)))
        pending += reversed(inner)
    return spans


def _touches(edits: Sequence[Edit], start: int, end: int) -> bool:
    return any(edit.start <= end and start <= edit.end for edit in edits)


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    return apply_edits(text, [Edit(start, end, " " * (end - start)) for start, end in spans])
