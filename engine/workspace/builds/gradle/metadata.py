"""Gradle's module metadata, which replaces the POM and may send a build on to another module, as OkHttp's does."""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec import Struct, field

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.model import Dependency
from limner.engine.workspace.builds.parsing import read_text

Attributes = dict[str, str | int | bool]


class _Version(Struct):
    strictly: str = ""
    requires: str = ""
    prefers: str = ""


class _Name(Struct):
    group: str = "*"
    module: str = "*"
    name: str = ""  # a capability's word for the module
    version: str = ""


class _Dependency(Struct):
    group: str
    module: str
    version: _Version = field(default_factory=_Version)
    excludes: list[_Name] = []
    attributes: Attributes = {}


class _File(Struct):
    name: str
    url: str = ""


class Variant(Struct):
    attributes: Attributes = {}
    capabilities: list[_Name] = []
    files: list[_File] = []
    needs: list[_Dependency] = field(name="dependencies", default_factory=list)
    elsewhere: _Name | None = field(name="available-at", default=None)

    def file_names(self) -> list[tuple[str, str]]:
        """Gradle's cache keeps a file under the first name, and Maven's repository under the second."""
        return [(file.name, file.url.rpartition("/")[2]) for file in self.files if file.name.endswith((".jar", ".aar"))]

    def dependencies(self) -> list[Dependency]:
        if target := self.elsewhere:
            return [Dependency(target.group, target.module, target.version)]
        return [
            Dependency(
                each.group,
                each.module,
                each.version.prefers or each.version.strictly or each.version.requires,
                exclusions=frozenset((rule.group, rule.module) for rule in each.excludes),
            )
            for each in self.needs
            if _is_library(each.attributes)
        ]


class _Metadata(Struct):
    variants: list[Variant] = []


def compile_variants(path: Path, artifact: str, is_android: bool) -> list[Variant]:
    """Those that Java code can be compiled against. They differ in ways that only the files on disk can settle."""
    try:
        variants = msgspec.json.decode(read_text(path), type=_Metadata).variants
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise LimnerError(f"{path} is not Gradle's module metadata: {error}") from error

    def misfit(variant: Variant) -> tuple[bool, ...]:
        attribute = variant.attributes.get
        is_for_android = (
            attribute("org.gradle.jvm.environment") == "android"
            or attribute("org.jetbrains.kotlin.platform.type") == "androidJvm"
            or attribute("org.gradle.libraryelements") == "aar"
        )
        is_shadowed = attribute("org.gradle.dependency.bundling") == "shadowed"
        return is_for_android != is_android, "api" not in str(attribute("org.gradle.usage")), is_shadowed

    usable = [
        variant
        for variant in variants
        if _is_library(variant.attributes)
        and str(variant.attributes.get("org.gradle.usage")).startswith("java-")
        and (not variant.capabilities or any(each.name == artifact for each in variant.capabilities))
    ]
    best = min(map(misfit, usable), default=None)
    return [variant for variant in usable if misfit(variant) == best]


def _is_library(attributes: Attributes) -> bool:
    return attributes.get("org.gradle.category", "library") == "library"
