"""Declarations with the first sentence of their doc comment, and with their neighbours in the same project."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec

from limner.engine.comment.declarations import Declaration, documented
from limner.engine.comment.retrieval.neighbours import FROM_OTHER_FILES, Neighbour, nearest
from limner.engine.comment.retrieval.postings import Postings, Segment
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.java.syntax import JavaFile

if TYPE_CHECKING:
    from limner.engine.training.corpus.project import Project

VERSION = 1
_MOST_REPEATS = 4  # of one sentence in a project; boilerplate would otherwise drown the rest


class Pair(msgspec.Struct):
    """A finished record."""

    project: str
    file: int
    declaration: Declaration
    neighbours: list[Neighbour]


def mine(file: JavaFile, project: Project) -> Iterator[dict[str, Any]]:
    if project.permissive and (found := documented(file)):
        yield {"declarations": msgspec.to_builtins(found)}


def finish(records: list[dict[str, Any]], project: Project) -> Iterator[dict[str, Any]]:
    """Each declaration gets the neighbours that it would get in the editor, were its own comment missing."""
    files = [msgspec.convert(record["declarations"], list[Declaration]) for record in records]
    postings = Postings({number: Segment.of(declarations) for number, declarations in enumerate(files)})
    profiles = [[Profile(declaration) for declaration in declarations] for declarations in files]
    repeats: Counter[str] = Counter()
    seen: dict[str, set[Any]] = defaultdict(set)
    for number, beside in enumerate(profiles):
        for own in beside:
            declaration = own.declaration
            code = (declaration.name, declaration.parameters, declaration.body)
            repeats[declaration.summary] += 1
            if code in seen[declaration.summary] or repeats[declaration.summary] > _MOST_REPEATS:
                continue
            seen[declaration.summary].add(code)
            found = postings.search(own.terms(), FROM_OTHER_FILES, {number})
            others = (other for other in beside if other is not own)
            neighbours = nearest(own, others, (profiles[file][place] for file, place in found))
            yield msgspec.to_builtins(
                {"project": project.name, "file": number, "declaration": declaration, "neighbours": neighbours}
            )
