"""Sketches of whole methods, of their chains of calls, and of the cookbook's recipes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from tree_sitter import Node

from limner.engine.english.stems import keywords_of
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import find_jdk, jdk_classes
from limner.engine.java.syntax import CALLABLES, JavaFile, walk
from limner.engine.java.types import CONSTRUCTOR, Method
from limner.engine.sketch.abstract.methods import own_words
from limner.engine.sketch.abstract.programs import program_of
from limner.engine.sketch.abstract.projection import (
    Spelling,
    Use,
    chain_sketch,
    chains_of,
    is_jdk,
    signature_of,
    sketch_of,
    with_operands,
)
from limner.engine.sketch.cookbook import Recipe, library_recipes, read_recipes, shipped_recipes
from limner.engine.sketch.grammar import Sketch, calls_of, to_json
from limner.engine.sketch.program import Block, invokes
from limner.engine.storage import shipped
from limner.engine.training.corpus.libraries import apis_of, cached_libraries

if TYPE_CHECKING:
    from limner.engine.training.corpus.project import Project

VERSION = 2
# Longer bodies hardly ever give a sketch that a hint could ask for, so they are not resolved at all.
_LONGEST_BODY = 4000
_MOST_CALLS = 16
_NO_METHODS = frozenset({"import_declaration", "formal_parameters", "modifiers", "field_declaration"})


class _Found(NamedTuple):
    kind: str
    sketch: Sketch
    program: Sketch
    is_described: bool  # by the method's name and Javadoc


def mine(file: JavaFile, project: Project) -> Iterator[dict[str, Any]]:
    methods = [node for node in walk(file.root, CALLABLES | _NO_METHODS) if _worth_mining(node)]
    if not methods:
        return
    resolver, apis = project.resolver(file), project.apis
    # How a library calls itself is no idiom. Its tests are not in its jar, so they count as users.
    part_of = apis.holder(f"{resolver.outline.package}.{file.path.stem}") if file.path and project.libraries else None

    def is_plain(use: Use) -> bool:
        return bool((method := _telling(use)) and use.target is not None and (project.own or is_jdk(method)))

    def is_of_library(use: Use) -> bool:
        if not (method := _telling(use)) or (use.target is None and method.needs_receiver):
            return False
        return apis.offering(method) not in (None, part_of)

    for method in methods:
        body = program_of(resolver, method).body
        plain = list(_sketches(body, is_plain))
        mixed = []
        if project.libraries and sketch_of(body, _only(is_of_library, signature_of)):
            known = {found.sketch for found in plain}
            mixed = [
                f for f in _sketches(body, lambda use: is_plain(use) or is_of_library(use)) if f.sketch not in known
            ]
        keywords = own_words(method) if plain or mixed else []
        # Both views are kept: most places have the JDK without the library.
        yield from (_record(f.kind, f.sketch, f.program, keywords * f.is_described) for f in plain + mixed)


def _telling(use: Use) -> Method | None:
    if use.method is None or "$" in use.method.owner:
        return None
    if use.name == CONSTRUCTOR and use.method.owner.endswith(("Exception", "Error")):
        return None  # error reporting, which says nothing about how an API is used
    return use.method


def _sketches(body: Block, keep: Callable[[Use], bool]) -> Iterator[_Found]:
    if not (whole := sketch_of(body, _only(keep, signature_of))):
        return
    if len(calls_of(whole)) <= _MOST_CALLS:
        yield _Found("method", whole, sketch_of(body, _only(keep, with_operands)), True)
    seen = {whole}
    chains = chains_of(body, keep)
    for chain in chains:
        if (sketch := chain_sketch(body, chain)) not in seen:
            seen.add(sketch)
            # A method's words describe a chain only when there is little else in the method.
            yield _Found("chain", sketch, chain_sketch(body, chain, with_operands), len(chains) <= 2)


def extra() -> Iterator[dict[str, Any]]:
    """The recipes, and those written for a library whose jars the corpus has."""
    index = TypeIndex([jdk_classes(find_jdk(None)), *apis_of(cached_libraries()).providers])
    general = [(recipe, recipe.program(index).body) for recipe in shipped_recipes()]
    written = ((recipe, recipe.program(index).body) for recipe in idioms())
    resolved = [(recipe, body) for recipe, body in written if all(call.method for call in invokes(body))]
    for recipe, body in general + resolved:
        if sketch := sketch_of(body):
            program = sketch_of(body, _only(lambda use: use.method is not None, with_operands))
            yield from (_record("recipe", sketch, program, keywords_of(hint)) for hint in recipe.hints)


def idioms() -> list[Recipe]:
    """Model-written uses of libraries, for where mining is thin."""
    return [*library_recipes(), *read_recipes(sorted(shipped("idioms").glob("*.toml")), Recipe)]


def _worth_mining(node: Node) -> bool:
    body = node.child_by_field_name("body") if node.type in CALLABLES else None
    return body is not None and body.end_byte - body.start_byte <= _LONGEST_BODY and b"(" in (body.text or b"")


def _only(keep: Callable[[Use], bool], spell: Spelling) -> Spelling:
    return lambda use: spell(use) if keep(use) else None


def _record(kind: str, sketch: Sketch, program: Sketch, keywords: list[str]) -> dict[str, Any]:
    return {"kind": kind, "sketch": to_json(sketch), "program": to_json(program), "keywords": keywords}
