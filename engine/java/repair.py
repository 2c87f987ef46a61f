"""Making half-typed code parse, so that the cursor has a scope and its receiver a type."""

from __future__ import annotations

import re

from tree_sitter import Node

from limner.engine.java.syntax import JavaFile

_LEXEME = re.compile(
    r'//[^\r\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\r\n])*"?|\'(?:\\.|[^\'\\\r\n])*\'?|[(){}\[\]]',
    re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_FILLERS = ("x()", "x", "", " x")
_UNFINISHED = re.compile(r"(?:\.|::)\s*\w*\Z")


def repair_at(file: JavaFile, offset: int) -> JavaFile:
    """The file with whatever completes the statement at the cursor. The text before `offset` is unchanged."""
    text, source = file.text, file.source
    line_start, line_end = source.line_start(offset), source.line_end(offset)
    rest = text[offset:line_end]
    # `list.` above `int y = 1;` parses cleanly, as one declaration.
    if not file.root.has_error and (rest.strip() or not _UNFINISHED.search(text, line_start, offset)):
        return file
    closers, tail = _unclosed(text[line_start:line_end]), ""
    best, least = file, _damage(file.root) or len(source.data)
    for ending in dict.fromkeys((closers + ";", closers, closers + " {}")):
        for filler in _FILLERS:
            mended = text[:offset] + filler + rest + ending + text[line_end:]
            tail = tail or "\n" + _unclosed(mended)
            candidate = JavaFile(mended + tail.rstrip(), file.path)
            damage = _damage(candidate.root)
            if damage < least:
                best, least = candidate, damage
            if not _damage(
                candidate.root, source.byte(line_start), len((filler + ending).encode()) + source.byte(line_end)
            ):
                return candidate
    return best


def mend_other_lines(file: JavaFile, offset: int) -> JavaFile:
    """The file with its broken lines blanked, but for the line at `offset`, and its braces closed. No offset moves."""
    kept = file.source.line_of(offset)
    for _ in range(_MOST_BLANKED_LINES):
        faults = _faults(file.root)
        if not faults:
            break
        attempts = [file.text + "\n" + _unclosed(file.text)]
        for line in {file.source.line_of(at) for node in faults[:2] for at in _suspects(file, node)} - {kept}:
            start = file.source.line_starts[line]
            end = file.source.line_end(start)
            braces = {match.start() for match in _LEXEME.finditer(file.text, start, end) if match.group() in "{}"}
            blank = "".join(file.text[at] if at in braces else " " for at in range(start, end))
            attempts.append(file.text[:start] + blank + file.text[end:])
        best = min((JavaFile(text, file.path) for text in attempts), key=lambda attempt: _damage(attempt.root))
        if _damage(best.root) >= _damage(file.root):
            break
        file = best
    return file


_MOST_BLANKED_LINES = 4


def _suspects(file: JavaFile, fault: Node) -> list[int]:
    """Where a fault may have been typed: at either end of it, or on the line of code before it."""
    start = file.start(fault)
    return [start, max(start, file.end(fault) - 1), max(0, len(file.text[:start].rstrip()) - 1)]


def _unclosed(text: str) -> str:
    """The closers that the brackets still open at the end of `text` need."""
    wanted: list[str] = []
    for match in _LEXEME.finditer(text):
        token = match.group()
        if token in _CLOSERS:
            wanted.append(_CLOSERS[token])
        elif token in wanted:
            del wanted[len(wanted) - 1 - wanted[::-1].index(token) :]
    return "".join(reversed(wanted))


def _faults(root: Node) -> list[Node]:
    found, stack = [], [root]
    while stack:
        node = stack.pop()
        if node.is_error or node.is_missing:
            found.append(node)
        else:
            stack.extend(child for child in reversed(node.children) if child.has_error)
    return found


def _damage(root: Node, start: int = 0, end: int | None = None) -> int:
    """How many bytes the parser gave up on, in faults that touch the range."""
    end = root.end_byte if end is None else end
    return sum(1 + n.end_byte - n.start_byte for n in _faults(root) if n.start_byte <= end and n.end_byte >= start)
