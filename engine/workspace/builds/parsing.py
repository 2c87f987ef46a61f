"""Reading build files as text, XML or properties. Faults are `LimnerError`s that name the file."""

from __future__ import annotations

import html.entities
import os
import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from limner.engine.errors import LimnerError
from limner.engine.limits import MAX_BUILD_FILE_BYTES
from limner.engine.workspace.encoding import decode_file, printable, read_bounded

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]{0,80}encoding=[\"']([\w.-]+)")
_ENTITY = re.compile(r"&(\w{1,32});")
_PROPERTY = re.compile(r"^[ \t]*([\w.-]+)[ \t]*[=:](.*)", re.MULTILINE)
_LONGEST_VALUE = 4096
_EXPANSIONS = 10


def read_text(path: Path) -> str:
    data = read_bounded(path, MAX_BUILD_FILE_BYTES)
    declared = _DECLARED_ENCODING.match(data)
    return printable(decode_file(path, data, declared[1].decode() if declared else None).text)


def read_xml(path: Path) -> Element:
    """Tags lose their namespaces. Maven allows HTML's entities, and no others are ever expanded."""
    text = _ENTITY.sub(_numeric_entity, read_text(path).lstrip())
    try:
        if "<!ENTITY" in text:
            raise ValueError("it declares entities")
        root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, ValueError) as error:
        raise LimnerError(f"{path} is not well-formed XML: {error}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def read_properties(path: Path) -> dict[str, str]:
    """Empty when there is no such file."""
    if not os.path.isfile(path):
        return {}
    return {key: value.strip() for key, value in _PROPERTY.findall(read_text(path))}


def expand(text: str, reference: re.Pattern[str], values: Mapping[str, str]) -> str:
    """Replace each known reference, whose name is the last group that matched. Cycles end unexpanded."""
    before = ""
    for _ in range(_EXPANSIONS):
        if "$" not in text or len(text) > _LONGEST_VALUE or text == before:
            break
        before = text
        text = reference.sub(lambda match: values.get(match[match.lastindex or 0], match[0])[:_LONGEST_VALUE], text)
    return text[:_LONGEST_VALUE]


def _numeric_entity(match: re.Match[str]) -> str:
    code = html.entities.name2codepoint.get(match[1])
    return f"&#{code};" if code else match[0]
