"""The members that Lombok would generate, as stubs in the source, so that the type index and javac both see them."""

from __future__ import annotations

from limner.engine.java.lombok.builders import builder_members
from limner.engine.java.lombok.members import plain_members, static_modifiers
from limner.engine.java.lombok.target import targets
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, apply_edits


def member_edits(file: JavaFile) -> list[Edit]:
    """Insertions that hold no line end, so every line keeps its number."""
    if "lombok" not in file.text:
        return []
    edits = []
    for target in targets(file):
        edits += target.insertion(plain_members(target))
        edits += builder_members(target)
        edits += static_modifiers(target)
    return edits


def with_members(file: JavaFile) -> JavaFile:
    """`file` itself when Lombok adds nothing to it."""
    edits = member_edits(file)
    return JavaFile(apply_edits(file.text, edits), file.path) if edits else file
