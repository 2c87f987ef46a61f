"""One project of a corpus, as miners see it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from limner.engine.budget import Budget
from limner.engine.cache import entry_path, read_entry, write_entry
from limner.engine.errors import LimnerError
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jdk import Jdk, jdk_classes
from limner.engine.java.classes.source_classes import SourceClasses
from limner.engine.java.declarations import OUTLINE_FORMAT, Outline, outline
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile
from limner.engine.training.corpus.libraries import Apis, Fetched, apis_of
from limner.engine.training.corpus.origins import JDK, Origin, digest, java_files, read_source
from limner.engine.training.corpus.splits import Files


class NoTypesError(LimnerError):
    """The project's types cannot be loaded. This is no single file's fault, so it ends the run."""


@dataclass(frozen=True)
class Project:
    """`files` are by split, relative to `root`, and without the `duplicates` and the `unreadable`."""

    origin: Origin
    jdk: Jdk
    files: Files = field(repr=False)
    duplicates: int = 0
    unreadable: int = 0
    libraries: tuple[Fetched, ...] = field(default=(), repr=False)

    @property
    def name(self) -> str:
        return self.origin.name

    @property
    def root(self) -> Path:
        return self.origin.root

    @property
    def own(self) -> bool:
        """Whether this is the user's code, whose own APIs are worth learning."""
        return self.origin.entry is None

    @property
    def permissive(self) -> bool:
        """Whether a model may emit the project's text. Users may always have their own text back."""
        return self.origin.entry is None or self.origin.entry.permissive

    @property
    def apis(self) -> Apis:
        return apis_of(self.libraries)

    def is_for(self, miner: str) -> bool:
        return not (self.origin.entry and self.origin.entry.miners) or miner in self.origin.entry.miners

    def resolver(self, file: JavaFile) -> Resolver:
        """The types load on first use, so a miner that needs none pays for none."""
        try:
            resolve = _resolvers(self.origin, self.jdk, self.libraries)
        except Exception as error:
            raise NoTypesError(f"Cannot load the types of {self.name}: {error}") from error
        return resolve(file)


@lru_cache(maxsize=1)
def _resolvers(origin: Origin, jdk: Jdk, libraries: tuple[Fetched, ...]) -> Callable[[JavaFile], Resolver]:
    if origin.entry is None:
        from limner.engine.workspace import Workspace

        # As in the editor, with the jars that the build files name: a team's libraries are worth learning too.
        workspace = Workspace([origin.root], jdk)
        workspace.load(Budget(), lambda message, share: None)
        return workspace.resolver
    # A library's jar hides its sources, which also declare what the jar keeps from users.
    providers = [jdk_classes(jdk), *apis_of(libraries).providers]
    if origin.name != JDK:  # whose API is in its class files already
        providers.append(SourceClasses(dict(_outlines(origin).items()), list(providers)))
    index = TypeIndex(providers)
    return lambda file: Resolver(file, index)


def _outlines(origin: Origin) -> dict[str, Outline]:
    """Of every file: a duplicate still declares a class that other files use."""
    version = digest(origin.identity, OUTLINE_FORMAT)
    lock = entry_path("corpus/outlines", origin.root, ".lock")
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        outlines = read_entry("corpus/outlines", origin.root, version, dict[str, Outline])
        if outlines is None:
            outlines = {}
            for file in java_files(origin.root):
                with suppress(LimnerError, RecursionError):
                    outlines[file] = outline(JavaFile(read_source(origin.root / file)))
            write_entry("corpus/outlines", origin.root, version, outlines)
    return outlines
