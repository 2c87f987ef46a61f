"""The first sentence of each public method's Javadoc in an archive of sources. Patterns find them, for speed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from limner.engine.java.types import CONSTRUCTOR

_LARGEST_FILE = 1 << 20
_LONGEST = 240  # characters of a summary
_INTERNAL = re.compile(r"(?:^|/)(?:sun|jdk\.?[\w.]*|internal|impl|shaded|plaf|peer|spi)/|-info\.java")
_PACKAGE = re.compile(r"^package ([\w.]+);", re.MULTILINE)
_AFTER_A_COMMENT = re.compile(r"(?:\s*+(?://.*|@(?!interface)[\w.]++(?:\([^()]*+\))?))*+\s*+([^(){};=/]{1,300}+)(.)")
_TYPE = re.compile(r"\b(class|interface|enum|record) (\w+)")
_NAME = re.compile(r"(\w+)\s*$")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_MARKUP = re.compile(r"\{@\w+|<[^<>]*>|&\w+;|[*}]")
_END = re.compile(r"\.\s|\n[\s*]*@|<p>")


class Documented(NamedTuple):
    owner: str
    name: str
    parameters: int
    summary: str


def is_public_source(name: str) -> bool:
    return name.endswith(".java") and not _INTERNAL.search(name)


def documented_in(archive: Path) -> Iterator[Documented]:
    with ZipFile(archive) as files:
        for entry in files.infolist():
            if is_public_source(entry.filename) and entry.file_size < _LARGEST_FILE:
                yield from _of_file(files.read(entry).decode(errors="replace"))


def _of_file(text: str) -> Iterator[Documented]:
    """A member is taken to belong to the last documented class that is indented less."""
    package, end = _PACKAGE.search(text), 0
    around: list[tuple[int, str, bool]] = []  # each class's indent and name, and whether it is an interface
    while package and (start := text.find("/**", end)) >= 0 and (end := text.find("*/", start + 2)) >= 0:
        comment, header = text[start + 3 : end], _AFTER_A_COMMENT.match(text, end + 2)
        indent = start - text.rfind("\n", 0, start)
        if header is None:
            continue
        around = [each for each in around if each[0] < indent]
        is_public = "public" in header[1] or bool(around and around[-1][2] and "private" not in header[1])
        if declared := _TYPE.search(header[1]):
            if not is_public and not around:
                return
            around.append((indent, declared[2], declared[1] == "interface"))
        elif around and is_public and header[2] == "(" and "@deprecated" not in comment:
            name, owner = _NAME.search(header[1]), ".".join([package[1], *(each[1] for each in around)])
            if name and (summary := _summary(comment)):
                count = _count(text[header.end() : text.find(")", header.end())])
                yield Documented(owner, CONSTRUCTOR if name[1] == around[-1][1] else name[1], count, summary)


def _summary(comment: str) -> str:
    first = _END.split(comment[: 3 * _LONGEST], maxsplit=1)[0]
    return " ".join(_MARKUP.sub(" ", first.replace("{@return", "Returns")).split())[:_LONGEST]


def _count(parameters: str) -> int:
    while (plainer := _TYPE_ARGUMENTS.sub("", parameters)) != parameters:
        parameters = plainer
    return parameters.count(",") + bool(parameters.strip())
