"""Hints over the classes of Theatre.java, and the tables that list them.

A table is model-written. A line at the margin is a signature. Under it, each `///` line is a hint in that method,
followed by the code that it means. A line that starts with `|` stands after the hint, and one with `#` is a comment.
"""

import re
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from limner.engine.budget import Budget
from limner.engine.generate.compose.composer import compose
from limner.engine.generate.hint.comment import hint_at
from limner.engine.java.lexer import LEXEME
from limner.engine.java.syntax import JavaFile
from limner.engine.snippet.checker import SnippetChecker
from limner.engine.snippet.class_names import ClassNames

HERE = Path(__file__).parent
THEATRE = (HERE / "Theatre.java").read_text(encoding="utf-8")
_PACKAGES = "io math nio.charset nio.file text time time.format time.temporal util util.function util.regex util.stream"
HEAD = "package demo;\n" + "".join(f"import java.{name}.*;\n" for name in _PACKAGES.split())


class Row(NamedTuple):
    signature: str
    hint: str
    code: str = ""
    after: str = ""

    def source(self, middle=None, name="Task"):
        body = indent(f"{middle or f'/// {self.hint}'}\n{self.after}".rstrip(), " " * 8)
        return f"{HEAD}\nclass {name} {{\n    {self.signature} throws Exception {{\n{body}\n    }}\n}}\n"


def table(name):
    rows = []
    for line in (HERE / "tables" / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        text = line.strip()
        if not text or text.startswith("#"):
            continue
        if text == line:
            signature = text
        elif text.startswith("/// "):
            rows.append(Row(signature, text[4:]))
        elif text.startswith("| "):
            rows[-1] = rows[-1]._replace(after=f"{rows[-1].after}{text[2:]}\n")
        else:
            rows[-1] = rows[-1]._replace(code=f"{rows[-1].code}{text}\n")
    return rows


def spelling(code):
    """The lexemes on one line. The name of a lambda's or a loop's one variable is no part of a hint's meaning."""
    lexemes = [found[0] for found in LEXEME.finditer(code) if found[0].strip()]
    bound = [name for pair in re.findall(r"(\w+) ->|for \(\S+ (\w+) :", code) for name in pair if name]
    names = {name: f"it{number}" for number, name in enumerate(dict.fromkeys(bound))}
    return " ".join(
        lexeme if before in (".", "::") else names.get(lexeme, lexeme)
        for before, lexeme in zip(["", *lexemes], lexemes)
    )


class Stage:
    """Asks the composer itself, so that no test depends on the fitted chances or on another source."""

    def __init__(self, path, workspace, compiler):
        self.path, self.workspace = path, workspace
        self.checker = SnippetChecker(workspace, compiler)
        self._firsts = {}

    def place(self, source):
        """And the hint that stands there."""
        file = JavaFile(source, self.path)
        comment = hint_at(file, source.index("/// "), invoked=True)
        return self.checker.place(file, comment.start, comment.end), comment.text

    def composition(self, source):
        return compose(*self.place(source), None, Budget())

    def readings(self, source):
        place, hint = self.place(source)
        return [ClassNames(place).shortened(each.code) for each in compose(place, hint, None, Budget()).programs]

    def first(self, row):
        """Empty if there is no reading. Kept, since several tests look at each row."""
        if row not in self._firsts:
            self._firsts[row] = next(iter(self.readings(row.source())), "")
        return self._firsts[row]

    def accepted(self, source):
        """The first reading that is safe and compiles, as a `Suggestion`, or None."""
        place, hint = self.place(source)
        codes = [each.code for each in compose(place, hint, None, Budget()).programs]
        return next(filter(None, (self.checker.check(place, code, hint, Budget(60)) for code in codes)), None)
