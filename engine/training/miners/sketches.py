"""Sketches of whole methods, of their chains of calls, and of the cookbook's recipes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from tree_sitter import Node

from limner.engine.english.stems import keywords_of
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import find_jdk, jdk_classes
from limner.engine.java.syntax import CALLABLES, JavaFile, walk
from limner.engine.java.types import CONSTRUCTOR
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
from limner.engine.sketch.cookbook import shipped_recipes
from limner.engine.sketch.grammar import Sketch, calls_of, to_json

if TYPE_CHECKING:
    from limner.engine.training.corpus.project import Project

VERSION = 1
# Longer bodies hardly ever give a sketch that a hint could ask for, so they are not resolved at all.
_LONGEST_BODY = 4000
_MOST_CALLS = 16
_NO_METHODS = frozenset({"import_declaration", "formal_parameters", "modifiers", "field_declaration"})


def mine(file: JavaFile, project: Project) -> Iterator[dict[str, Any]]:
    methods = [node for node in walk(file.root, CALLABLES | _NO_METHODS) if _worth_mining(node)]
    if not methods:
        return
    resolver = project.resolver(file)

    def keep(use: Use) -> bool:
        if use.method is None or use.target is None or "$" in use.method.owner:
            return False
        if use.name == CONSTRUCTOR and use.method.owner.endswith(("Exception", "Error")):
            return False  # error reporting, which says nothing about how an API is used
        return project.own or is_jdk(use.method)

    for method in methods:
        body = program_of(resolver, method).body
        whole = sketch_of(body, _only(keep, signature_of))
        if not whole:
            continue
        keywords = own_words(method)
        if len(calls_of(whole)) <= _MOST_CALLS:
            yield _record("method", whole, sketch_of(body, _only(keep, with_operands)), keywords)
        seen = {whole}
        chains = chains_of(body, keep)
        for chain in chains:
            if (sketch := chain_sketch(body, chain)) not in seen:
                seen.add(sketch)
                # A method's words describe a chain only when there is little else in the method.
                yield _record("chain", sketch, chain_sketch(body, chain, with_operands), keywords * (len(chains) <= 2))


def extra() -> Iterator[dict[str, Any]]:
    index = TypeIndex([jdk_classes(find_jdk(None))])
    for recipe in shipped_recipes():
        body = recipe.program(index).body
        if sketch := sketch_of(body):
            program = sketch_of(body, _only(lambda use: use.method is not None, with_operands))
            yield from (_record("recipe", sketch, program, keywords_of(hint)) for hint in recipe.hints)


def _worth_mining(node: Node) -> bool:
    body = node.child_by_field_name("body") if node.type in CALLABLES else None
    return body is not None and body.end_byte - body.start_byte <= _LONGEST_BODY and b"(" in (body.text or b"")


def _only(keep: Callable[[Use], bool], spell: Spelling) -> Spelling:
    return lambda use: spell(use) if keep(use) else None


def _record(kind: str, sketch: Sketch, program: Sketch, keywords: list[str]) -> dict[str, Any]:
    return {"kind": kind, "sketch": to_json(sketch), "program": to_json(program), "keywords": keywords}
