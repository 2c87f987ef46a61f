"""Which class a simple name means when the file does not import it."""

from __future__ import annotations

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import text_of, walk
from limner.engine.java.types import PRIVATE, PUBLIC, ClassInfo, Type

_EVERYDAY_PACKAGES = ("java.util", "java.io", "java.nio.file", "java.time", "java.math", "java.util.stream")
# Where several classes share a simple name, the first of these packages wins.
_USUAL_PACKAGES = (
    "java.lang",
    *_EVERYDAY_PACKAGES,
    *("java.util.function", "java.util.concurrent", "java.util.regex", "java.nio.charset", "java.lang.reflect"),
    *("java.net", "java.text", "org.w3c.dom", "java.sql"),
)
_PLATFORM = ("java.", "javax.", "jdk.", "com.sun.", "sun.")
_SHARED_BY_A_PROJECT = 2  # leading parts of a package's name


def likeliest_class(index: TypeIndex, simple_name: str, package: str = "", member: str = "") -> str | None:
    """The class to import into a file of `package`: the project's own, then the JDK's usual ones, then a library's.

    `member` is a method, field or nested class that the code takes from it.
    """
    own = package.split(".")

    def unlikeliness(info: ClassInfo) -> tuple[object, ...]:
        type_ = Type(info.name)
        has_member = not member or f"{info.name}.{member}" in index or member in index.fields_of(type_)
        shared = sum(f"{info.package}.".startswith(".".join(own[:count]) + ".") for count in range(1, len(own) + 1))
        return (
            not (has_member or index.methods_of(type_, member)),
            info.name != f"{info.package}.{simple_name}",
            shared < min(len(own), _SHARED_BY_A_PROJECT),
            _USUAL_PACKAGES.index(info.package) if info.package in _USUAL_PACKAGES else len(_USUAL_PACKAGES),
            info.name.startswith(_PLATFORM),
            -shared,
            not info.name.startswith("java."),
            len(info.name),
            info.name,
        )

    found = [info for info in map(index.find, index.named(simple_name)) if info and info.package]
    usable = [info for info in found if not info.flags & PRIVATE and (info.flags & PUBLIC or info.package == package)]
    return min(usable, key=unlikeliness).name if usable else None


def has_foreign_wildcard(resolver: Resolver) -> bool:
    """Whether the file imports a whole package from outside the JDK, which could supply any name."""
    return any(entry.wildcard and not entry.name.startswith("java") for entry in resolver.outline.imports)


def assume_missing_imports(resolver: Resolver, offset: int) -> list[str]:
    """The everyday JDK classes that the method around `offset` names before the file imports them.

    There are none if something unknown could be meant. From here on, the resolver takes them as imported.
    """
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
        if resolver.class_named(name, scope) is None:
            found = likeliest_class(resolver.index, name, resolver.outline.package)
            if found and found.rpartition(".")[0] in _EVERYDAY_PACKAGES:
                resolver.assume_import(found)
                assumed.append(found)
    return assumed
