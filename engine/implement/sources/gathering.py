"""Gathering candidate bodies, and dropping those that are not worth the compiler's time."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator

from limner.engine.budget import Budget
from limner.engine.generate.lpn.methods import TOKEN, compact, is_stub
from limner.engine.generate.lpn.model import CodeModel
from limner.engine.implement.sources.analogies import from_namesakes, from_siblings
from limner.engine.implement.sources.members import Delegation, from_fields, from_javadoc
from limner.engine.implement.stub import Candidate, Stub, local_names
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.workspace import Workspace

_BEAM = 16
_MOST_FROM_A_SOURCE = 14
_RESERVED = frozenset(
    """assert boolean break byte case catch char class continue default do double else false final finally float for if
    instanceof int java long new null return short super switch synchronized this throw true try var void while yield
    """.split()  # noqa: SIM905
)
_NAME = re.compile(r"[^\W\d]|\$")


def from_project(stub: Stub, resolver: Resolver, workspace: Workspace, budget: Budget) -> Iterator[Candidate]:
    """The sources that need no model: the class's members, its Javadoc, and the code around it."""
    yield from from_fields(stub)
    yield from from_javadoc(stub)
    yield from from_siblings(stub)
    yield from Delegation(stub, resolver).candidates(budget)
    yield from from_namesakes(stub, workspace, budget)


def from_lpn(stub: Stub, model: CodeModel, budget: Budget) -> Iterator[Candidate]:
    for code, score in model.write(stub.fields, _BEAM, budget):
        yield Candidate(compact(code), "lpn", math.exp(score / 4))


def usable(stub: Stub, resolver: Resolver, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Each source's best, without stubs, endless recursion, and names that mean nothing here."""
    scope = resolver.scope_at(stub.inside)
    itself = re.compile(
        rf"(?<![\w$.])(?:this\.)?{re.escape(stub.fields.name)}\({re.escape(','.join(stub.parameters))}\)"
    )
    verdicts: dict[str, bool] = {}

    def is_known(name: str, is_call: bool) -> bool:
        if name[0].isupper() and not name.isupper():
            return bool(resolver.class_named(name, scope) or resolver.index.named(name) or name in stub.names)
        if is_call and not name.isupper():
            return bool(resolver.methods_in_scope(name, scope)[1]) or (incomplete and name in stub.names)
        return bool(resolver.variable(name, scope)) or (name in stub.names and (incomplete or name.isupper()))

    def is_usable(body: str) -> bool:
        if is_stub(body) or itself.search(body) or re.search(r"(?<![\w$.])([\w$.]+)[=!]?=\1[;)]", body):
            return False
        tokens = ["", *TOKEN.findall(re.sub(r"(?<![\w$.])this\.", " ", body)), ""]
        unknown = {
            name
            for before, name, after in zip(tokens, tokens[1:], tokens[2:])
            if _NAME.match(name)
            and name not in _RESERVED
            and before not in (".", ":")
            and not is_known(name, after == "(")
        }
        return not unknown or unknown <= set(local_names(body))

    incomplete = not resolver.index.is_fully_known(resolver.this_type(scope))
    kept: dict[str, list[Candidate]] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.confidence):
        own = kept.setdefault(candidate.source, [])
        if len({one.body for one in own}) < _MOST_FROM_A_SOURCE:
            if candidate.body not in verdicts:
                verdicts[candidate.body] = is_usable(candidate.body)
            own += [candidate] * verdicts[candidate.body]
    return [candidate for own in kept.values() for candidate in own]
