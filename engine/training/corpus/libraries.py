"""The libraries whose idioms are mined: their jars, and which of their methods are meant for users."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from limner.engine.errors import LimnerError
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.classes.jars import jar_classes
from limner.engine.java.types import PUBLIC, ClassProvider, Method
from limner.engine.storage import cache_path
from limner.engine.training.corpus.debian import Downloads
from limner.engine.training.corpus.manifest import Library, read_manifest

_INTERNAL = re.compile(r"\.(internal|impl|spi)\.")


class Fetched(NamedTuple):
    library: Library
    jars: tuple[Path, ...]


def fetch_libraries(libraries: Sequence[Library], warn: Callable[[str], None] | None = None) -> tuple[Fetched, ...]:
    """apt runs only for those that the cache lacks. With `warn`, one that cannot be had is left out."""
    downloads = cache(partial(Downloads, cache_path("corpus", "downloads"), binary=True))
    fetched = []
    for library in libraries:
        folder = _folder(library)
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.parent / "fetching.lock"):
                if not folder.is_dir():
                    downloads(library.suite).fetch_jars(library, folder)
        except LimnerError as error:
            if warn is None:
                raise
            warn(f"Going on without {library.name}. {error}")
        else:
            fetched.append(Fetched(library, tuple(sorted(folder.glob("*.jar")))))
    return tuple(fetched)


def cached_libraries() -> tuple[Fetched, ...]:
    """Those of the shipped manifest that have been fetched. This never uses the network."""
    return fetch_libraries([library for library in read_manifest().libraries if _folder(library).is_dir()])


def _folder(library: Library) -> Path:
    return cache_path("corpus", "libraries", library.name).absolute()


class Apis:
    """The classes of some libraries."""

    def __init__(self, fetched: Sequence[Fetched]) -> None:
        self.providers: list[ClassProvider] = [jar_classes(jar) for _, jars in fetched for jar in jars]
        self._libraries = [library for library, _ in fetched]
        self._index = TypeIndex(self.providers)
        self._offered: dict[str, Library | None] = {}

    def holder(self, class_name: str) -> Library | None:
        """The library that a class is part of, be it an internal one."""
        if class_name in self._index:
            return next((library for library in self._libraries if class_name.startswith(library.api)), None)
        return None

    def offering(self, method: Method) -> Library | None:
        """The library that has `method` for its users: public, in a public class, and not in an internal package."""
        owner = method.owner
        if owner not in self._offered:
            library, info = self.holder(owner), self._index.find(owner)
            is_hidden = not library or _INTERNAL.search(owner) or owner.startswith(library.internal)
            self._offered[owner] = library if info and info.flags & PUBLIC and not is_hidden else None
        return self._offered[owner] if method.flags & PUBLIC else None


@cache
def apis_of(fetched: tuple[Fetched, ...]) -> Apis:
    return Apis(fetched)
