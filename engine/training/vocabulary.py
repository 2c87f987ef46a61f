"""Make the list of words that Javadoc may turn into prose.

    python -m limner.engine.training.vocabulary --without 'android-*' rdf4j > data/vocabulary.txt

It needs the projects that `limner corpus` unpacks, and the sentence encoder of `limner setup`.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch

from limner.engine.english.encoder import SentenceEncoder
from limner.engine.errors import LimnerError
from limner.engine.training.corpus.manifest import read_manifest
from limner.engine.training.corpus.origins import JDK, java_files, source_folder

_LEAST_PROJECTS = 3
_SHORT, _LEAST_PROJECTS_IF_SHORT = 4, 6  # short words are where the abbreviations are
_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_NO_PROSE = re.compile(r"(?s)<(pre|code|tt)>.*?</\1>|\{@[^{}]*\}|<[^<>]*>|@(?:param|throws)\s+\S+|@(?:see|author).*?\n")
_WORD = re.compile(r"(?<=[a-z,] )[a-z]{3,}(?=[.,]? )")


def prose_in(source: str) -> str:
    """The running text of a file's doc comments. A bar stands where code was."""
    text = _NO_PROSE.sub("|", "|".join(_COMMENT.findall(source)))
    return " ".join(text.replace("*", " ").split()) + " "


def entries(projects: Iterable[Iterable[str]], everyday: Iterable[str]) -> list[str]:
    """The list's lines, from each project's source files. `everyday` has the words that libraries have no use for."""
    users: Counter[str] = Counter()
    for sources in projects:
        users.update({word for source in sources for word in _WORD.findall(prose_in(source))})
    words = {word for word in everyday if re.fullmatch("[a-z]{4,}", word)}
    words |= {w for w, n in users.items() if n >= (_LEAST_PROJECTS if len(w) > _SHORT else _LEAST_PROJECTS_IF_SHORT)}
    return sorted(words)


def _sources(project: str) -> Iterator[str]:
    root = source_folder(project)
    if not root.is_dir():
        raise LimnerError(f"{root} is missing. Run `limner corpus` first.")
    return ((root / file).read_text(encoding="utf-8", errors="replace") for file in java_files(root))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--without", nargs="*", default=[], metavar="GLOB", help="projects to leave out")
    without = parser.parse_args().without
    try:
        names = [JDK, *(package.name for package in read_manifest().packages if package.split == "train")]
        kept = [name for name in names if not any(fnmatch(name, glob) for glob in without)]
        print("\n".join(entries(map(_sources, kept), SentenceEncoder().words())))
    except LimnerError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
