"""Recipes: short programs with the phrases that ask for them. They are abstracted like any other code, on first use."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from limner.engine.errors import LimnerError
from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile, parts
from limner.engine.sketch.abstract.programs import program_of
from limner.engine.sketch.program import Program
from limner.engine.storage import shipped

FORMAT = 1


class Recipe(msgspec.Struct, eq=False):
    """`defaults` holds a Java literal for each parameter that has a usual value.

    A recipe for a `library` has that library's package, and the names that it is `called` by.
    """

    signature: str
    body: str
    hints: tuple[str, ...] = ()
    defaults: dict[str, str] = {}
    imports: tuple[str, ...] = ()
    library: str = ""
    called: tuple[str, ...] = ()

    def program(self, index: TypeIndex) -> Program:
        imports = "".join(
            f"import {name}{'' if name.rpartition('.')[2][0].isupper() else '.*'};" for name in self.imports
        )
        file = JavaFile(f"package cookbook;{imports}\nclass Recipe {{ static {self.signature} {{\n{self.body}\n}} }}")
        method = parts(parts(file.root)[-1].child_by_field_name("body"))[0]
        return program_of(Resolver(file, index), method)


_Recipe = TypeVar("_Recipe", bound=Recipe)


def read_recipes(paths: Iterable[Path], shape: type[_Recipe]) -> list[_Recipe]:
    recipes: list[_Recipe] = []
    for path in paths:
        try:
            content = tomllib.loads(path.read_text(encoding="utf-8"))
            if content.get("format") != FORMAT:
                raise ValueError(f"its format is {content.get('format')}, not {FORMAT}")
            shared = {key: content[key] for key in ("imports", "library", "called") if key in content}
            recipes += [msgspec.convert(shared | entry, shape) for entry in content["recipe"]]
        except (OSError, ValueError, KeyError) as error:
            raise LimnerError(f"cannot read the recipes in {path}: {error}. Reinstall Limner.") from error
    return recipes


def shipped_recipes() -> list[Recipe]:
    return read_recipes(sorted(shipped("cookbook").glob("*.toml")), Recipe)


def library_recipes() -> list[Recipe]:
    return read_recipes(sorted(shipped("cookbook").glob("libraries/*.toml")), Recipe)
