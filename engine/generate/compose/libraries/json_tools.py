"""Which of Jackson and Gson a place uses."""

from __future__ import annotations

from limner.engine.english.identifiers import word_set
from limner.engine.generate.compose.expressions.names import names
from limner.engine.generate.compose.preparing.wording import tidied
from limner.engine.generate.compose.reader import Reader, per_reader
from limner.engine.generate.compose.values import Value
from limner.engine.generate.hint.tokens import Span
from limner.engine.java.types import Type

JACKSON, GSON = "com.fasterxml.jackson", "com.google.gson"
MAPPER, NODE = Type(f"{JACKSON}.databind.ObjectMapper"), Type(f"{JACKSON}.databind.JsonNode")
OBJECT_NODE = Type(f"{JACKSON}.databind.node.ObjectNode")
GSON_TOOL, ELEMENT, GSON_OBJECT = (Type(f"{GSON}.{name}") for name in ("Gson", "JsonElement", "JsonObject"))
_TOOLS = {"jackson": (JACKSON, MAPPER), "gson": (GSON, GSON_TOOL)}
_BY_MEANS_OF = word_set("with using via through")


@per_reader
def tools(reader: Reader) -> list[Value]:
    """The mappers at hand. Else a new one: of the library that the hint names, or the file uses, or the module has."""
    reach, said = reader.reach, reader.reading.tokens.span
    present = {name: pair for name, pair in _TOOLS.items() if pair[1].name in reach.index}
    kinds = [pair for name, pair in present.items() if name in said] or list(present.values())
    found = [v for v in reader.variables if any(reach.index.extends(v.type, tool.name) for _, tool in kinds)]
    if found:
        return [value for value in found if value.code in said] or found
    imports = [entry.name for entry in reach.place.resolver.outline.imports]
    used = [tool for package, tool in kinds if any(name.startswith(package) for name in imports)]
    fresh = used or [tool for _, tool in kinds]
    return [Value(f"new {tool}()", tool).assuming(*("unusual",) * at) for at, tool in enumerate(fresh)]


def is_gson(value: Value) -> bool:
    return value.type.name.startswith(GSON)


def is_tree(reader: Reader, value: Value) -> bool:
    return any(reader.reach.index.extends(value.type, tree.name) for tree in (NODE, ELEMENT))


def without_tool(reader: Reader, words: Span) -> Span:
    """Without `using the mapper` at its end."""
    for at in range(max(0, len(words) - 3), len(words) - 1):
        named = words[at + 1 :]
        is_tool = named[0] in _TOOLS or named[-1] in ("mapper", "ObjectMapper", "objectmapper")
        if words[at] in _BY_MEANS_OF and (is_tool or any(names(reader, named, t) == () for t in tools(reader))):
            return tidied(words[:at])
    return words
