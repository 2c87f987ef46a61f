"""Bodies by analogy with methods of the same name, and constructors, in the other classes of the folder."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from limner.engine.budget import Budget
from limner.engine.english.words import split_words
from limner.engine.errors import LimnerError
from limner.engine.generate.lpn.methods import classes_of
from limner.engine.implement.members.analogy import arity, by_analogy, resemblance
from limner.engine.implement.names import likeness
from limner.engine.implement.sources import PROJECT, Candidate, Tools
from limner.engine.implement.stub import Stub, owner_of, sibling_of
from limner.engine.java.secrets import masked
from limner.engine.java.syntax import JavaFile, name_of
from limner.engine.workspace import Workspace

ROUND = PROJECT
_FILES_READ = 60
_FILES_PARSED = 8
_DISTANCE = 12


def propose(stub: Stub, tools: Tools, budget: Budget) -> Iterator[Candidate]:
    for file in _files_near(stub, tools.resources.workspace, budget):
        for members, methods in classes_of(file):
            owner = owner_of(members)
            kinship = 0.6 + 0.4 * likeness(split_words(owner), split_words(stub.owner))
            for method in methods if members != stub.members else ():
                if name_of(method) == (owner if stub.is_constructor else stub.name):
                    other = sibling_of(method, owner, _DISTANCE)
                    if other and arity(other.fields) == arity(stub.fields):
                        yield from by_analogy(stub, other, kinship * resemblance(stub.fields, other))


def _files_near(stub: Stub, workspace: Workspace, budget: Budget) -> Iterator[JavaFile]:
    yield stub.file
    path = stub.file.path
    if path is None:
        return
    own = split_words(path.stem)
    near = [other for other in workspace.files() if other.parent == path.parent and other != path]
    near.sort(key=lambda other: (-likeness(own, split_words(other.stem)), other))
    declaration = re.compile(rf"[\w>\]] {re.escape(stub.fields.name)}\([^;{{]*{{" if stub.fields.returns else "")
    left = _FILES_PARSED
    for other in near[:_FILES_READ]:
        if not left or budget.spent():
            return
        with suppress(LimnerError):
            text = workspace.read(other)
            if (not stub.fields.returns or f" {stub.fields.name}(" in text) and declaration.search(text):
                left -= 1
                yield JavaFile(masked(text), other)
