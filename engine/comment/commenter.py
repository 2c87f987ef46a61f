"""Javadoc for the editor and the command line."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from limner.engine.budget import Budget
from limner.engine.comment.continuation import is_in_tag, rest_of_sentence, rest_of_tag, typing_at
from limner.engine.comment.declarations import describe, documented, members, modifiers_of, owner_of
from limner.engine.comment.placement import insertion, prefers_markdown
from limner.engine.comment.render import Description, hover_text
from limner.engine.comment.retrieval.library import Library
from limner.engine.comment.retrieval.neighbours import nearest
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.comment.summary.network import Network
from limner.engine.comment.summary.writer import Summary
from limner.engine.comment.tags.collect import tags_of
from limner.engine.comment.targets import Finder, Target, header_at, name_at
from limner.engine.decoding.folder import ModelFolder
from limner.engine.errors import LimnerError
from limner.engine.java.syntax import JavaFile, text_of
from limner.engine.java.text import Edit
from limner.engine.workspace import Workspace

_READ_CHARACTERS = 20_000  # of a declaration, when its words are checked against its code


class Hover(NamedTuple):
    markdown: str
    start: int
    end: int


class Commenter:
    """Thread-safe. Until the network has loaded, summaries say no more than the declaration's name."""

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
            own = describe(typing.file, typing.node, owner_of(typing.file, typing.node))
            offers = rest_of_tag(typing, tags_of(typing.node, own, "", self._workspace.resolver(typing.file)))
        else:
            offers = rest_of_sentence(typing, self.summary(typing.file, typing.node), budget)
        return [Edit(offset - len(typing.partial), offset, offer) for offer in offers]

    def _describe(self, target: Target, finder: Finder, budget: Budget) -> Description:
        summary = self.summary(*target)
        sentence = summary.best(budget)
        return Description(sentence, tags_of(target.node, summary.own, sentence, finder.resolver(target.file)))

    def summary(self, file: JavaFile, node: Node) -> Summary:
        own = Profile(describe(file, node, owner_of(file, node)))
        text, profiles = self._last_file
        if text != file.text:
            profiles = [Profile(declaration) for declaration in documented(file)]
            self._last_file = (file.text, profiles)
        itself = (own.declaration.line, own.declaration.name)
        beside = [other for other in profiles if (other.declaration.line, other.declaration.name) != itself]
        neighbours = nearest(own, beside, self._library.like(own, file.path))
        return Summary(own.declaration, neighbours, text_of(node)[:_READ_CHARACTERS], self.network)
