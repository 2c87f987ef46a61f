"""Classes that a method names before the file imports them, as in a signature that was typed a moment ago."""

from __future__ import annotations

from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import text_of, walk

_EVERYDAY_PACKAGES = ("java.io", "java.math", "java.nio.file", "java.time", "java.util", "java.util.stream")


def has_foreign_wildcard(resolver: Resolver) -> bool:
    """Whether the file imports a whole package from outside the JDK, which could supply any name."""
    return any(entry.wildcard and not entry.name.startswith("java") for entry in resolver.outline.imports)


def assume_missing_imports(resolver: Resolver, offset: int) -> list[str]:
    """The everyday JDK classes that the method around `offset` means, unless something unknown could be meant."""
    scope, imports = resolver.scope_at(offset), resolver.outline.imports
    members = [link.callable for link in scope.chain() if link.callable]
    if not members or has_foreign_wildcard(resolver) or not resolver.index.is_fully_known(resolver.this_type(scope)):
        return []
    data = resolver.file.source.data
    names = {
        text_of(node)
        for node in walk(members[-1])
        if node.type == "type_identifier" and data[node.start_byte - 1] != ord(".")
    }
    assumed = []
    for name in sorted(names - {entry.name.rpartition(".")[2] for entry in imports}):
        found = [named for named in resolver.index.named(name) if named.rpartition(".")[0] in _EVERYDAY_PACKAGES]
        if len(found) == 1 and resolver.class_named(name, scope) is None:
            resolver.assume_import(found[0])
            assumed += found
    return assumed
