"""The block structure of a Gradle script, in Groovy or Kotlin. Scripts are read, never run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from limner.engine.limits import MAX_NESTING

_TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))
    |\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)
    |"(?:\\.|\$\{[^{}\n]{0,200}\}|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?
    |[^/"'{}()\[\];\n]+|.""",
    re.VERBOSE | re.DOTALL,
)
_STRING = re.compile(r""""((?:\$\{[^{}]*\}|[^"])*)"|'([^']*)'""")
_PROPERTY_CALL = re.compile(r"""\b(?:(?:findProperty|property) ?\(|(?:extra|properties)\[)["']([\w.]+)["'][)\]]""")
_QUALIFIER = re.compile(
    r"\b(?:(?:rootProject|project|ext)\.)+(?=\w+(?!\w| ?\())(?!projectDir)|\.(?:get|toInt|toString)\(\)"
)
_FOLDERS = {
    r"""(?:layout\.)?buildDirectory\.(?:dir|file)\(["']([^"']*)["']\)""": r'"$buildDir/\1"',
    r"""layout\.projectDirectory\.(?:dir|file)\(["']([^"']*)["']\)""": r'"\1"',
    r"""(?:new )?\bFile\((buildDir|projectDir), ?["']([^"']*)["']\)""": r'"$\1/\2"',
    r"layout\.buildDirectory": "buildDir",
    r"\.(?:asFile|absolutePath)\b": "",
}
_LONGEST_STATEMENT = 20_000


class Statement(NamedTuple):
    """`within` has the headers of the blocks around it, outermost first. A block's header is a statement too."""

    text: str
    within: tuple[str, ...]
    number: int
    parent: int  # the number of the innermost header


def statements(script: str) -> Iterator[Statement]:
    """Without comments, and with each way to read a property reduced to its name, and a folder to a string.

    A line goes on inside brackets and after a comma or an equals sign.
    """
    blocks: list[tuple[str, int, int]] = []  # header, its number, and the brackets open around it
    pieces: list[str] = []
    brackets = number = too_deep = 0
    for token in _TOKEN.finditer(script.replace("\r", "\n") + "\n;"):
        text = token[0]
        if token.lastgroup == "comment" or (text.isspace() and (text != "\n" or not pieces)):
            pieces += " " if pieces and not pieces[-1].endswith((" ", ",", "=")) else ""
            continue
        if text == "\n" and (brackets or pieces[-1].rstrip().endswith((",", "="))):
            continue
        if text not in ("{", "}", ";", "\n"):
            brackets = max(0, brackets + (text in ("(", "[")) - (text in (")", "]")))
            pieces.append(text)
            continue
        joined, pieces = " ".join("".join(pieces)[:_LONGEST_STATEMENT].split()), []
        number += 1
        if joined and not too_deep:
            plain = _QUALIFIER.sub("", _PROPERTY_CALL.sub(r"\1", joined))
            for spelling, plainer in _FOLDERS.items() if re.search("layout|File|Path", plain) else ():
                plain = re.sub(spelling, plainer, plain)
            yield Statement(plain, tuple(block[0] for block in blocks), number, blocks[-1][1] if blocks else 0)
        if text == "{" and len(blocks) >= MAX_NESTING:
            too_deep += 1
        elif text == "{":
            blocks.append((joined, number, brackets))
            brackets = 0
        elif text == "}" and too_deep:
            too_deep -= 1
        elif text == "}" and blocks:
            brackets = blocks.pop()[2]


def strings_in(text: str) -> list[str]:
    return [double or single for double, single in _STRING.findall(text)]
