"""The sketches and labels of a file's methods."""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from limner.engine.english.stems import keywords_of
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import CALLABLES, doc_comment, name_of, walk
from limner.engine.sketch.abstract.programs import program_of
from limner.engine.sketch.abstract.projection import chain_sketch, chains_of, sketch_of
from limner.engine.sketch.grammar import Sketch
from limner.engine.sketch.labels import Labels, labels_of

_MOST_KEYWORDS = 10
_MARKUP = re.compile(r"\{@\w+|<[^>]*>")
_SUMMARY_END = re.compile(r"\.\s|\s@\w")


class SketchedMethod(NamedTuple):
    name: str
    line: int
    sketch: Sketch
    chains: list[Sketch]
    labels: Labels


def sketch_methods(resolver: Resolver) -> list[SketchedMethod]:
    file, found = resolver.file, []
    for node in walk(file.root):
        if node.type in CALLABLES and node.child_by_field_name("body"):
            body = program_of(resolver, node).body
            sketch = sketch_of(body)
            chains = dict.fromkeys(chain_sketch(body, c) for c in chains_of(body, lambda use: use.method is not None))
            line = file.source.line_of(file.start(node)) + 1
            labels = labels_of(sketch, own_words(node))
            found.append(SketchedMethod(name_of(node), line, sketch, [c for c in chains if c != sketch], labels))
    return found


def own_words(method: Node) -> list[str]:
    """Keywords from a method's name and from the first sentence of its Javadoc."""
    summary = _SUMMARY_END.split(_MARKUP.sub(" ", doc_comment(method)), maxsplit=1)[0]
    return list(dict.fromkeys(keywords_of(f"{name_of(method)} {summary}")))[:_MOST_KEYWORDS]
