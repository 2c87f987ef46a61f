"""The imports that lead nowhere. They show whatever the reading of a build has missed, for any reason."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path

from limner.engine.java.classes.index import TypeIndex
from limner.engine.java.declarations import Import
from limner.engine.workspace.builds.model import BuildModule
from limner.engine.workspace.layout import MODULES_NAMED, abridged
from limner.engine.workspace.sources import Sources

_BY_HAND = "add their jar or class folder to the `classpath` setting."


def describe_unknown(sources: Sources, own_files: Container[Path]) -> Iterator[str]:
    found: dict[str, tuple[dict[str, None], set[str]]] = defaultdict(lambda: ({}, set()))
    roots = sources.by_root()
    packages = {outline.package for outlines in roots.values() for outline in outlines.values()}
    families = {_family(package) for package in packages if package}

    def advice(name: str, module: BuildModule, is_for_tests: bool) -> str:
        if is_for_tests:
            return "Only the module's tests can see them. Move the code there, or widen the dependency's scope."
        if sources.declaring(name) or name.removesuffix(".*") in packages:
            return "The workspace has them, but the build file declares no dependency that reaches them from there."
        if not module.command:
            return f"No Maven or Gradle build says where they are, so {_BY_HAND}"
        if _family(name) in families:
            return f"If the build generates them, run {module.command}. If they are still unknown, {_BY_HAND}"
        if sources.layout.lacks_something(module):
            return "They are probably in what cannot be found, so mend that first."
        return f"No dependency that Limner can read from the build has them. Declare one, or {_BY_HAND}"

    for root, outlines in sorted(roots.items()):
        imports = {each for path, outline in outlines.items() if path in own_files for each in outline.imports}
        owner = sources.layout.owner(root)
        names = set(_unknown(imports, sources.types(root))) if imports else set()
        for_tests = set()
        if names and owner.test_roots and not sources.layout.is_test(root):
            for_tests = names - set(_unknown(imports, sources.types(owner.test_roots[-1])))
        for name in sorted(names):
            modules, alike = found[advice(name, owner, name in for_tests)]
            modules[owner.folder.name] = None
            alike.add(name)
    for remedy, (modules, names) in found.items():
        yield f"{abridged(modules, MODULES_NAMED)}: these imports are unknown: {abridged(_by_package(names))}. {remedy}"


def _unknown(imports: set[Import], index: TypeIndex) -> Iterator[str]:
    """Lombok's annotations are understood without its jar."""
    packages: set[str] | None = None
    for each in imports:
        name = each.name.rpartition(".")[0] if each.static and not each.wildcard else each.name
        if each.module or name in index or name.partition(".")[0] == "lombok":
            continue
        if not each.wildcard or each.static:
            yield name
            continue
        if packages is None:
            packages = {known.rpartition(".")[0] for simple in index.simple_names() for known in index.named(simple)}
        if name not in packages:
            yield f"{name}.*"


def _family(name: str) -> tuple[str, ...]:
    """`com.acme` for `com.acme.shop`, and `shop` for `shop.cart`. Everyone's `org.apache` is not one family."""
    parts = tuple(name.split("."))
    if len(parts[0]) > 3:
        return parts[:1]
    return parts[: 3 if parts[1:2] in (("apache",), ("eclipse",), ("google",), ("github",)) else 2]


def _by_package(names: set[str]) -> list[str]:
    grouped = defaultdict(list)
    for name in sorted(names):
        grouped[name.rpartition(".")[0]].append(name)
    return [group[0] if len(group) == 1 else f"{package}.*" for package, group in grouped.items()]
