"""The workspace's documented declarations, kept up to date as files change."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from limner.engine.cache import read_entry, write_entry
from limner.engine.comment.declarations import documented
from limner.engine.comment.retrieval.neighbours import FROM_OTHER_FILES
from limner.engine.comment.retrieval.postings import Postings, Segment
from limner.engine.comment.retrieval.similarity import Profile
from limner.engine.java.syntax import JavaFile
from limner.engine.workspace.layered_index import Builder, LayeredIndex, Stamps

_CACHE, _FORMAT = "comments", "4"
_EMPTY = Segment.of([])

_Saved = dict[str, tuple[str, Segment]]  # a file's stamp and contents, by its path


class _Builder(Builder[Segment, Postings[str]]):
    def read(self, path: Path, text: str) -> Segment:
        return Segment.of(documented(JavaFile(text, path))) if "/**" in text or "///" in text else _EMPTY

    def build(self, contents: Mapping[Path, Segment]) -> Postings[str]:
        return Postings({str(path): segment for path, segment in contents.items()})


class Library(LayeredIndex[Segment, Postings[str]]):
    progress_message = "Reading doc comments"
    most_recent = 2000  # declarations

    def __len__(self) -> int:
        changes = self._recent.copy().items()
        grown = (self._weight(now) - self._weight(self._content(self._large, path)) for path, now in changes)
        return len(self._large) + sum(grown)

    def like(self, own: Profile, path: Path | None) -> list[Profile]:
        """Declarations that may resemble `own`, from files other than `path`."""
        terms, found = own.terms(), []
        for postings, hidden in self.layers(path and self._workspace.key(path)):
            places = postings.search(terms, FROM_OTHER_FILES, set(map(str, hidden)))
            found += [Profile(postings.segments[name].declaration(place)) for name, place in places]
        return found

    def _builder(self, start: Postings[str] | None) -> _Builder:
        return _Builder()

    def _content(self, part: Postings[str], path: Path) -> Segment:
        return part.segments.get(str(path), _EMPTY)

    def _weight(self, content: Segment) -> int:
        return len(content.declarations)

    def _restore(self) -> tuple[Postings[str], Stamps] | None:
        saved = read_entry(_CACHE, self._subject, _FORMAT, _Saved) or {}
        postings = Postings({name: segment for name, (_, segment) in saved.items()})
        return postings, {name: stamp for name, (stamp, _) in saved.items()}

    def _store(self, part: Postings[str], stamps: Stamps) -> Postings[str]:
        saved = {name: (stamp, part.segments.get(name, _EMPTY)) for name, stamp in stamps.items() if stamp}
        write_entry(_CACHE, self._subject, _FORMAT, saved)
        return part
