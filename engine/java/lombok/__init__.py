"""The members that Lombok would generate, as stubs in the source, so that the type index and javac both see them."""

from __future__ import annotations

from limner.engine.java.lombok.builders import builder_members
from limner.engine.java.lombok.config import Config, config_for
from limner.engine.java.lombok.members import added_modifiers, plain_members
from limner.engine.java.lombok.target import targets
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, apply_edits

# Lombok's spellings of `var`. The bare one is what `import lombok.*` leaves when its jar is missing.
INFERRED_TYPES = frozenset({"lombok.val", "lombok.var", "lombok.experimental.var", "val"})


def member_edits(file: JavaFile, config: Config | None = None) -> list[Edit]:
    """Insertions that hold no line end, so every line keeps its number. `config` spares reading it from disk."""
    config = config_for(file.path) if config is None else config
    if "lombok" not in file.text and not any(key.startswith("fielddefaults.") for key in config):
        return []
    edits = []
    for target in targets(file, config):
        edits += target.insertion(plain_members(target))
        edits += builder_members(target)
        edits += added_modifiers(target)
    return edits


def with_members(file: JavaFile, config: Config | None = None) -> JavaFile:
    """`file` itself when Lombok adds nothing to it."""
    edits = member_edits(file, config)
    return JavaFile(apply_edits(file.text, edits), file.path) if edits else file
