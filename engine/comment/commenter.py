"""Javadoc for the editor and the command line."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from limner.engine.budget import Budget
from limner.engine.comment.continuation import is_in_tag, rest_of_sentence, rest_of_tag, typing_at
from limner.engine.comment.declarations import describe, documented, members, modifiers_of, owner_of
from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.reading import facts_of
from limner.engine.comment.placement import insertion, prefers_markdown
from limner.engine.comment.render import Description, hover_text
from limner.engine.comment.retrieval.adaptation import adapt
from limner.engine.comment.retrieval.library import Library
from limner.engine.comment.retrieval.neighbours import Neighbour, nearest
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.summary.kinship import may_be_kin
from limner.engine.comment.summary.network import Network
from limner.engine.comment.summary.writer import Summary
from limner.engine.comment.tags.collect import tags_of
from limner.engine.comment.targets import Finder, Target, header_at, name_at
from limner.engine.decoding.folder import ModelFolder
from limner.engine.errors import LimnerError
from limner.engine.java.secrets import masked
from limner.engine.java.syntax import JavaFile, text_of
from limner.engine.java.text import Edit
from limner.engine.workspace import Workspace

_MOST_KIN = 8
_READ_CHARACTERS = 20_000  # of a declaration, when its words are checked against its code


class Hover(NamedTuple):
    markdown: str
    start: int
    end: int


class Commenter:
    """Thread-safe. Until the network has loaded, summaries are the facts' plain wording."""

    def __init__(self, workspace: Workspace, models: Path | None = None, threads: int = 1) -> None:
        # `threads` is not used: the network's matrices are too small to gain from a second thread.
        self._workspace, self._models = workspace, models
        self._library = Library(workspace)
        self.network: Network | None = None
        self._problem: str | None = None
        self._last_file: tuple[str, list[Profile]] = ("", [])

    def load(self, budget: Budget, progress: Callable[[str, float | None], None]) -> None:
        progress("Loading the review network", None)
        try:
            self.network, self._problem = Network(ModelFolder.open("review", self._models)), None
        except LimnerError as error:
            self._problem = str(error)
        self._library.load(budget, progress)

    def status(self) -> dict[str, Any]:
        model = str(self.network.folder.path) if self.network else None
        return {"model": model, "documented": len(self._library), "problem": self._problem}

    def close(self) -> None:
        self._library.close()

    def hover(self, file: JavaFile, offset: int, budget: Budget) -> Hover | None:
        """On the name of an undocumented declaration, or on a use of one."""
        finder, name = Finder(self._workspace), name_at(file, offset)
        target = finder.meant_by(file, name) if name else None
        if name is None or target is None or finder.is_documented(target):
            return None
        return Hover(hover_text(self._describe(target, finder, budget)), file.start(name), file.end(name))

    def can_insert(self, file: JavaFile, offset: int, budget: Budget) -> bool:
        """Whether `insert` would answer; far cheaper."""
        node = header_at(file, offset)
        return node is not None and not Finder(self._workspace).is_documented(Target(file, node))

    def insert(self, file: JavaFile, offset: int, budget: Budget) -> Edit | None:
        """The comment for the undocumented declaration in whose annotations or signature the cursor is."""
        finder, node = Finder(self._workspace), header_at(file, offset)
        if node is None or finder.is_documented(Target(file, node)):
            return None
        return insertion(file, node, self._describe(Target(file, node), finder, budget), prefers_markdown(file))

    def insert_all(self, file: JavaFile, budget: Budget, private: bool = True) -> list[Edit]:
        """A comment for each undocumented type and member, but for those in local and anonymous classes."""
        finder, markdown = Finder(self._workspace), prefers_markdown(file)
        edits = []
        for node, _ in members(file):
            target = Target(file, node)
            if (private or "private" not in modifiers_of(node)) and not finder.is_documented(target):
                edits.append(insertion(file, node, self._describe(target, finder, budget), markdown))
        return edits

    def next_words(self, file: JavaFile, offset: int, budget: Budget) -> list[Edit]:
        """Inside a doc comment, replacements for the word being typed, best first."""
        if (typing := typing_at(file, offset)) is None:
            return []
        if is_in_tag(typing):
            body = _body_of(Target(typing.file, typing.node), Finder(self._workspace))
            offers = rest_of_tag(typing, tags_of(body, facts_of(body), ""))
        else:
            offers = rest_of_sentence(typing, self.summary(typing.file, typing.node), budget)
        return [Edit(offset - len(typing.partial), offset, offer) for offer in offers]

    def _describe(self, target: Target, finder: Finder, budget: Budget) -> Description:
        body = _body_of(target, finder)
        summary = self._summary(target.file, body)
        best = summary.best(budget)
        sentence, details = summary.finish(best)
        return Description(sentence, tags_of(body, summary.facts, best), details)

    def summary(self, file: JavaFile, node: Node) -> Summary:
        return self._summary(file, _body_of(Target(file, node), Finder(self._workspace)))

    def _summary(self, file: JavaFile, body: Body) -> Summary:
        own = Profile(body.own)
        text, profiles = self._last_file
        if text != file.text:
            profiles = [Profile(declaration) for declaration in documented(file)]
            self._last_file = (file.text, profiles)
        beside = [other for other in profiles if replace(other.declaration, summary="") != body.own]
        neighbours = nearest(own, beside, self._library.like(own, file.path))
        taken = [neighbour.declaration for neighbour in neighbours]
        others = [each.declaration for each in beside if may_be_kin(body.own, each.declaration)][:_MOST_KIN]
        kin = [Neighbour(other, adapt(other, body.own), 0.0, True) for other in others if other not in taken]
        code = masked(text_of(body.node)[:_READ_CHARACTERS])
        return Summary(own.declaration, neighbours, code, self.network, facts_of(body), kin)


def _body_of(target: Target, finder: Finder) -> Body:
    file, node = target
    return Body(node, describe(file, node, owner_of(file, node)), finder.resolver(file), finder.follow)
