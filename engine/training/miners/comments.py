"""Declarations with the first sentence of their doc comment, their facts, and their neighbours in the same project."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from limner.engine.comment.declarations import Declaration, describe, members, portable_summary
from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.fact import Facts, Kind
from limner.engine.comment.facts.reading import facts_of
from limner.engine.comment.retrieval.neighbours import FROM_OTHER_FILES, Neighbour, nearest
from limner.engine.comment.retrieval.postings import Postings, Segment
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.java.syntax import JavaFile

if TYPE_CHECKING:
    from limner.engine.training.corpus.project import Project

VERSION = 2
_MOST_REPEATS = 4  # of one sentence in a project; boilerplate would otherwise drown the rest


class Pair(msgspec.Struct):
    """A finished record."""

    project: str
    file: int
    declaration: Declaration
    neighbours: list[Neighbour]
    facts: Facts = Facts()  # the records of version 1 have none

    def alone(self) -> Pair:
        """As in a project that has no other comment."""
        found = tuple(fact for fact in self.facts.found if fact.kind != Kind.INHERITS)
        return replace(self, neighbours=[], facts=replace(self.facts, found=found))


def mine(file: JavaFile, project: Project) -> Iterator[dict[str, Any]]:
    """The facts are read as if the declaration had no comment. They follow calls within its own type only."""
    if not project.permissive:
        return
    found = [(node, owner, summary) for node, owner in members(file) if (summary := portable_summary(node))]
    if not found:
        return
    resolver, declarations, facts = project.resolver(file), [], []
    for node, owner, summary in found:
        bare = describe(file, node, owner)
        declarations.append(replace(bare, summary=summary))
        facts.append(facts_of(Body(node, bare, resolver)))
    yield msgspec.to_builtins({"declarations": declarations, "facts": facts})


def finish(records: list[dict[str, Any]], project: Project) -> Iterator[dict[str, Any]]:
    """Each declaration gets the neighbours that it would get in the editor, were its own comment missing."""
    files = [msgspec.convert(record["declarations"], list[Declaration]) for record in records]
    postings = Postings({number: Segment.of(declarations) for number, declarations in enumerate(files)})
    profiles = [[Profile(declaration) for declaration in declarations] for declarations in files]
    repeats: Counter[str] = Counter()
    seen: dict[str, set[Any]] = defaultdict(set)
    for number, beside in enumerate(profiles):
        for own, facts in zip(beside, records[number]["facts"]):
            declaration = own.declaration
            code = (declaration.name, declaration.parameters, declaration.body)
            repeats[declaration.summary] += 1
            if code in seen[declaration.summary] or repeats[declaration.summary] > _MOST_REPEATS:
                continue
            seen[declaration.summary].add(code)
            found = postings.search(own.terms(), FROM_OTHER_FILES, {number})
            others = (other for other in beside if other is not own)
            neighbours = nearest(own, others, (profiles[file][place] for file, place in found))
            yield msgspec.to_builtins(Pair(project.name, number, declaration, neighbours, facts))
