"""Making half-typed code parse, so that the cursor has a scope and its receiver a type."""

from __future__ import annotations

import re
from functools import lru_cache

from tree_sitter import Node

from limner.engine.java.lexer import OPENERS, brackets
from limner.engine.java.syntax import COMMENTS, JavaFile
from limner.engine.java.text import Edit, apply_edits

_FILLERS = ("x()", "x", "", " x")
_UNFINISHED = re.compile(r"(?:\.|::)\s*\w*\Z")
_LINE_WITH_BRACE = re.compile(r"(?<![^\r\n])([ \t]*+)([^\r\n{}]*+[{}][^\r\n]*)")
_OPENS_BODY = re.compile(r"(?:\)|\bthrows\b[\w\s.,$]*|^static|^)\s*\{\s*(?://.*)?$")
_OPENS_TYPE = re.compile(r"(?<![\w.])(?:class|interface|enum|record)\s+\w")
_MOST_BLANKED_LINES = 4

Span = tuple[int, int]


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
            candidate = file.edited(mended + tail.rstrip())
            damage = _damage(candidate.root)
            if damage < least:
                best, least = candidate, damage
            if not _damage(
                candidate.root, source.byte(line_start), len((filler + ending).encode()) + source.byte(line_end)
            ):
                return candidate
    return best


def mend_other_lines(file: JavaFile, offset: int) -> JavaFile:
    """The file with its half-typed code blanked, but for the line at `offset`, and its braces closed."""
    return mend_around(file, ((offset, offset),))


@lru_cache(maxsize=2)
def mend_around(file: JavaFile, kept: tuple[Span, ...]) -> JavaFile:
    """Leaves the lines of `kept` as they are. No offset moves. Cached, as all of a hint's candidates need the same."""
    kept_lines = [(file.source.line_start(start), file.source.line_end(end)) for start, end in kept]
    file = _blanked(file, [span for line in kept_lines for span in _dangling_above_comment(file, *line)])
    if file.root.has_error:
        file = _blanked(file, [body for body in _bodies(file, kept_lines) if _is_broken(file.text[slice(*body)])])
        # Blanking the header of the method or class around the cursor might parse, but as different code.
        kept_lines += [(at, at) for start, _ in kept for at, token in _open_brackets(file.text[:start]) if token == "{"]
    for _ in range(_MOST_BLANKED_LINES):
        faults = _faults(file.root)
        if not faults:
            break
        attempts = [file.edited(file.text + "\n" + _unclosed(file.text))]
        for start in sorted({file.source.line_start(at) for node in faults[:2] for at in _suspects(file, node)}):
            if not _touches(kept_lines, start, end := file.source.line_end(start)):
                attempts.append(_blanked(file, _between_braces(file.text, start, end)))
        best = min(attempts, key=lambda attempt: _damage(attempt.root))
        if _damage(best.root) >= _damage(file.root):
            break
        file = best
    return file


def _dangling_above_comment(file: JavaFile, start: int, end: int) -> list[Span]:
    """`list.` above a hint joins the statement below the hint, often without a syntax error."""
    above = len(file.text[:start].rstrip())
    is_dangling = file.text.endswith(".", 0, above) and file.text[start:end].lstrip().startswith("//")
    if not is_dangling or file.node_at(above - 1).type != ".":
        return []
    return _between_braces(file.text, file.source.line_start(above), above)


def _bodies(file: JavaFile, kept: list[Span]) -> list[Span]:
    """The insides of the outermost bodies apart from `kept`. Found by indentation: a brace or quote may be missing."""
    found: list[Span] = []
    opened: dict[str, int] = {}
    for line in _LINE_WITH_BRACE.finditer(file.text):
        indent, code = line.groups()
        inside = opened.pop(indent, None) if code.startswith("}") else None
        if inside and not _touches(kept, inside, line.start()):
            while found and found[-1][1] > inside:
                found.pop()
            found.append((inside, line.start()))
        if _OPENS_BODY.search(code[-200:]) and not _OPENS_TYPE.search(code):
            opened[indent] = line.end()
    return found


def _is_broken(statements: str) -> bool:
    """The same braces hold a constructor's statements, a switch's cases or an anonymous class's members."""
    frames = "class A {{ A() {{{}}} }}", "switch (a) {{{}}}", "class A {{{}}}"
    return all(JavaFile(frame.format(statements)).root.has_error for frame in frames)


def _suspects(file: JavaFile, fault: Node) -> list[int]:
    """Where a fault may have been typed: at either end of it, or on the line of code before it."""
    start = file.start(fault)
    before = len(file.text[: file.source.line_start(start)].rstrip())
    while before and (node := file.node_at(before - 1)).type in COMMENTS:
        before = len(file.text[: file.start(node)].rstrip())
    return [start, max(start, file.end(fault) - 1), max(0, before - 1)]


def _between_braces(text: str, start: int, end: int) -> list[Span]:
    braces = [at for at, bracket in brackets(text, start, end) if bracket in "{}"]
    return list(zip([start, *(at + 1 for at in braces)], [*braces, end]))


def _touches(spans: list[Span], start: int, end: int) -> bool:
    return any(first <= end and start <= last for first, last in spans)


def _blanked(file: JavaFile, spans: list[Span]) -> JavaFile:
    blanks = [Edit(start, end, re.sub(r"\S", " ", file.text[start:end])) for start, end in set(spans)]
    return file.edited(apply_edits(file.text, blanks)) if blanks else file


def _unclosed(text: str) -> str:
    """The closers that the brackets still open at the end of `text` need."""
    return "".join(OPENERS[token] for _, token in reversed(_open_brackets(text)))


def _open_brackets(text: str) -> list[tuple[int, str]]:
    opened: list[tuple[int, str]] = []
    for at, token in brackets(text):
        if token in OPENERS:
            opened.append((at, token))
        else:
            depths = (depth for depth in reversed(range(len(opened))) if OPENERS[opened[depth][1]] == token)
            del opened[next(depths, len(opened)) :]
    return opened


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
