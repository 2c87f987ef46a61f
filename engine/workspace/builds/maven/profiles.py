"""Which of a POM's or a settings file's profiles are active."""

from __future__ import annotations

import os
import platform
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from limner.engine.workspace.builds.model import below, release_number

_REFERENCE = re.compile(r"\$\{[^${}]+\}")


class System(NamedTuple):
    """As Java names it, in lower case."""

    name: str
    arch: str
    version: str

    def is_of(self, family: str) -> bool:
        if family in ("unix", "dos", "winnt"):
            return self.name.startswith("windows") != (family == "unix")
        return family in self.name


def this_system() -> System:
    name = {"Darwin": "mac os x", "Windows": f"windows {platform.release()}"}.get(platform.system(), platform.system())
    intel = "x86_64" if name == "mac os x" else "amd64"
    arch = {"arm64": "aarch64", "x86_64": intel, "amd64": intel}.get(machine := platform.machine().lower(), machine)
    return System(name.lower(), arch, platform.release().lower())


class Activation(NamedTuple):
    java_version: int
    properties: Mapping[str, str]  # from -D and the environment; a POM's own do not count
    chosen: Mapping[str, bool]  # profiles that are switched on or off by name

    def active(self, document: Element, folder: Path) -> list[Element]:
        """The strongest, which is the last in the file, comes first."""
        named = [
            (each, self.chosen.get(each.findtext("id", "").strip())) for each in document.findall("profiles/profile")
        ]
        active = [each for each, is_on in named if is_on or (is_on is None and self._is_activated(each, folder))]
        default = [
            each
            for each, is_on in named
            if is_on is None and each.findtext("activation/activeByDefault", "").strip() == "true"
        ]
        return (active or default)[::-1]

    def _is_activated(self, profile: Element, folder: Path) -> bool:
        conditions = [each for each in profile.findall("activation/*") if each.tag != "activeByDefault"]
        return bool(conditions) and all(self._holds(condition, folder) for condition in conditions)

    def _holds(self, condition: Element, folder: Path) -> bool:
        parts = {each.tag: text for each in condition if (text := (each.text or "").strip())}
        if condition.tag == "jdk":
            return _matches_jdk((condition.text or "").strip(), self.java_version)
        if condition.tag == "property":
            name, wanted = parts.get("name", ""), parts.get("value")
            value = self.properties.get(name.removeprefix("!"))
            if wanted:
                return (value == wanted.removeprefix("!")) != wanted.startswith("!")
            return bool(value) != name.startswith("!")
        if condition.tag == "os":
            return bool(parts) and all(_matches_system(tag, wanted.lower()) for tag, wanted in parts.items())
        if condition.tag == "file":
            names = ((tag, _REFERENCE.sub(".", name)) for tag, name in parts.items())
            return all(os.path.exists(below(folder, name)) == (tag == "exists") for tag, name in names)
        return False


def _matches_system(aspect: str, wanted: str) -> bool:
    system, plain = this_system(), wanted.removeprefix("!")
    matches = system.is_of(plain) if aspect == "family" else system._asdict().get(aspect) == plain
    return matches != wanted.startswith("!")


def _matches_jdk(wanted: str, version: int) -> bool:
    """The JDK counts as an update of its version, which `17)` and `17]` both exclude and `(17` includes."""
    if not wanted.startswith(("[", "(")):
        return (release_number(wanted.lstrip("!")) == version) != wanted.startswith("!")
    low, _, high = wanted.strip("[]() ").partition(",")
    return (release_number(low.strip()) or 0) <= version < (release_number(high.strip()) or version + 1)
