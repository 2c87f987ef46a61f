"""From a program to the edits that put it at a site: its text, its imports and a `throws` clause."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from limner.engine.java.imports import import_edits
from limner.engine.java.syntax import child_of_type
from limner.engine.java.text import Edit
from limner.engine.java.types import CONSTRUCTOR, VOID, Type
from limner.engine.sketch.concretise.endings import checked_exceptions, unfinished_return, without_returns, wrapping
from limner.engine.sketch.emit.render import render, spell_type
from limner.engine.sketch.emit.unwrapping import without_detours
from limner.engine.sketch.program import Block, Invoke, Let, Program, Reference, Text, Var, inside
from limner.engine.snippet.place import Place
from limner.engine.snippet.unimported import has_foreign_wildcard

_LINE_WIDTH = 110
_MOST_TITLED_CALLS = 5
_LONGEST_TITLE = 80


class Draft(NamedTuple):
    """Not yet compiled. Drafts with one `substance` differ only in form; `fallback` is tried if javac refuses."""

    edits: list[Edit]
    code: str
    title: str
    score: float
    substance: Hashable = None
    fallback: Draft | None = None


def draft(site: Place, program: Program, score: float, name: str | None = None) -> Draft | None:
    """`name` is for a result that is not returned. None if the program returns early and the site cannot."""
    index, program = site.resolver.index, without_detours(program)
    thrown = checked_exceptions(index, program.body, site.handled)
    caught = replace(program, body=wrapping(index, program.body, thrown)) if thrown else program
    wrapped = _draft(site, program, _ended(site, caught, name), score, [])
    declared = (
        _draft(site, program, _ended(site, program, name), score, thrown) if thrown and site.may_declare else None
    )
    return declared._replace(fallback=wrapped) if declared else wrapped


def _draft(site: Place, program: Program, body: Block | None, score: float, declared: list[Type]) -> Draft | None:
    if not body:
        return None
    names = _ClassNames(site)
    lines = render(body, names.spell, site.taken, site.unit, _LINE_WIDTH - len(site.indent.expandtabs(4)))
    if site.result_keyword != "return":
        lines = [re.sub(r"^(\s*)return ", r"\1yield ", line) for line in lines]
    edits = [Edit(site.start, site.end, site.missing_indent + (site.file.source.newline + site.indent).join(lines))]
    if declared:
        edits.insert(0, _throws_edit(site, [spell_type(type_, names.spell) for type_ in declared]))
    edits[:0] = import_edits(site.file, names.imports)
    return Draft(edits, "\n".join(lines), _title(program, lines), score, _substance(program))


def _ended(site: Place, program: Program, name: str | None) -> Block | None:
    index = site.resolver.index
    if program.result != VOID and (program.result == site.wanted or site.returns_anything):
        return program.body
    targets = [v for v in site.unassigned if program.result != VOID and index.assignable(program.result, v.type)]
    target = Var(targets[0].name, targets[0].type, is_input=True) if targets else None
    body = without_returns(program, site.awaited_name or name, target)
    return (*body, *unfinished_return(site.wanted)) if body is not None and site.must_return else body


class _ClassNames:
    """Spells classes by their simple names, and notes the imports that this needs; a clash is qualified instead."""

    def __init__(self, site: Place) -> None:
        self._site = site
        self._claimed: dict[str, str] = {}

    @property
    def imports(self) -> list[str]:
        return [*self._site.missing_imports, *self._claimed.values()]

    def spell(self, canonical: str) -> str:
        resolver, scope = self._site.resolver, self._site.scope
        outer, _, simple = canonical.rpartition(".")
        meant = resolver.class_named(simple, scope)
        if not outer or (meant and meant.name == canonical):
            return simple
        if outer in resolver.index:
            return f"{self.spell(outer)}.{simple}"
        if meant or self._is_unresolved_name(simple) or self._claimed.setdefault(simple, canonical) != canonical:
            return canonical
        return simple

    def _is_unresolved_name(self, simple: str) -> bool:
        """The file may get the name from a package that the index lacks, and an import would take it away."""
        has_unknown = has_foreign_wildcard(self._site.resolver)
        rest = self._site.file.text[: self._site.start] + self._site.file.text[self._site.end :]
        return has_unknown and re.search(rf"(?<![\w.]){re.escape(simple)}\b\s*[\w<.(]", rest) is not None


def _throws_edit(site: Place, names: list[str]) -> Edit:
    method = site.scope.callable
    assert method is not None
    clause = child_of_type(method, "throws")
    last = clause or child_of_type(method, "dimensions") or method.child_by_field_name("parameters")
    end = site.file.end(last or method)
    return Edit(end, end, (", " if clause else " throws ") + ", ".join(names))


def _title(program: Program, lines: list[str]) -> str:
    shown = list(dict.fromkeys(_shown(call) for call in inside(program.body) if isinstance(call, Invoke)))
    if not shown:
        return " ".join(line.strip() for line in lines)[:_LONGEST_TITLE]
    constants = [
        node.parts[1][1:]
        for node in inside(program.body)
        if isinstance(node, Text) and len(node.parts) == 2 and isinstance(node.parts[1], str)
        if isinstance(node.parts[0], Type) and node.parts[1].isupper() and node.parts[1] not in (".UTF_8", ".ROOT")
    ]
    missing = [let.var.name for let in program.body if isinstance(let, Let) and let.note]
    notes = [*dict.fromkeys(constants), *(f"needs {name}" for name in missing)]
    title = ", ".join(shown[:_MOST_TITLED_CALLS]) + ", …" * (len(shown) > _MOST_TITLED_CALLS)
    return title + (f" ({', '.join(notes)})" if notes else "")


def _shown(call: Invoke) -> str:
    if call.name == CONSTRUCTOR:
        return f"new {call.type.simple_name}"
    if isinstance(call.target, Type):
        return f"{call.target.simple_name}.{call.name}"
    return f"{call.target.name}.{call.name}" if isinstance(call.target, Var) and call.target.is_input else call.name


def _substance(program: Program) -> Hashable:
    """The calls, and the inputs and constants in their order; not the locals, the layout or a charset."""
    nodes = list(inside(program.body))
    calls = frozenset(node.name for node in nodes if isinstance(node, (Invoke, Reference)))
    texts = [node.name if isinstance(node, Var) and node.is_input else node for node in nodes]
    return calls, tuple(text for text in texts if isinstance(text, str) and text != ".UTF_8")
