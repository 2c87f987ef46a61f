"""What Maven is told from outside the POMs: its standing options, and the user's and the global `settings.xml`."""

from __future__ import annotations

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.maven.profiles import Activation
from limner.engine.workspace.builds.model import below
from limner.engine.workspace.builds.parsing import expand, read_text, read_xml
from limner.engine.workspace.builds.watch import Watch

REFERENCE = re.compile(r"\$\{([^${}]+)\}")
_VALUE = r"""(?:"[^"]*"|'[^']*'|\S)+"""
_DEFINITION = re.compile(rf"(?<!\S)(?:-D\s*|--define[\s=]+)([\w.-]+)(?:=({_VALUE})?)?")
_PROFILES = re.compile(rf"(?<!\S)(?:-P\s*|--activate-profiles[\s=]+)({_VALUE})")
_USER_FILE = re.compile(rf"(?<!\S)(?:-s\s+|--settings[\s=]+)({_VALUE})")
_GLOBAL_FILE = re.compile(rf"(?<!\S)(?:-gs\s+|--global-settings[\s=]+)({_VALUE})")


def top_folder(folder: Path) -> Path | None:
    """The nearest one with `.mvn`, which holds the options for everything below it."""
    return next((each for each in (folder, *folder.parents) if os.path.isdir(each / ".mvn")), None)


class Settings:
    def __init__(self, top: Path | None, java_version: int, watch: Watch) -> None:
        self._top, self._watch = top or Path.home(), watch
        self.problems: list[str] = []
        self.system = {f"env.{name}": value for name, value in os.environ.items()}
        self.system |= {"user.home": os.path.expanduser("~"), "maven.multiModuleProjectDirectory": str(self._top)}
        for_java, for_maven = (self._options(name) if top else "" for name in ("jvm.config", "maven.config"))
        options = "\n".join([for_java, os.environ.get("MAVEN_OPTS", ""), for_maven, os.environ.get("MAVEN_ARGS", "")])
        defined = {match[1]: self._value(match[2] or "true") for match in _DEFINITION.finditer(options)}
        user = self._document(_USER_FILE, options, [Path.home() / ".m2/settings.xml"])
        documents = [self._document(_GLOBAL_FILE, options, _global_files()), user]  # the later one wins
        names = [(each.text or "") for document in documents for each in document.findall("activeProfiles/*")]
        names += [name for listed in _PROFILES.findall(options) for name in self._value(listed).split(",")]
        chosen = {name.strip().lstrip("!-+?"): not name.strip().startswith(("!", "-")) for name in names}
        self.activation = Activation(java_version, self.system | defined, chosen)
        self.overrides = {
            each.tag: (each.text or "").strip()
            for document in documents
            for profile in reversed(self.activation.active(document, self._top))
            for each in profile.findall("properties/*")
        } | defined
        named = [defined.get("maven.repo.local"), *(each.findtext("localRepository") for each in documents[::-1])]
        folder = next(filter(None, (self._value((name or "").strip()) for name in named)), None)
        self.repository = below(self._top, folder) if folder else Path.home() / ".m2/repository"

    def _value(self, text: str) -> str:
        return expand(re.sub("[\"']", "", text), REFERENCE, self.system)

    def _options(self, name: str) -> str:
        self._watch.note(path := self._top / ".mvn" / name)
        with suppress(LimnerError):
            return re.sub(r"(?m)^\s*#.*", "", read_text(path))
        return ""

    def _document(self, option: re.Pattern[str], options: str, usual: list[Path]) -> Element:
        for path in [below(self._top, self._value(name)) for name in option.findall(options)] or usual:
            self._watch.note(path)
            try:
                if os.path.isfile(path):
                    return read_xml(path)
            except LimnerError as error:
                self.problems.append(str(error))
        return Element("settings")


def _global_files() -> list[Path]:
    """Homebrew's `mvn` is a script that starts the one in `libexec`."""
    command = shutil.which("mvn")
    homes = [os.environ.get("MAVEN_HOME"), os.environ.get("M2_HOME")]
    homes.insert(0, command and os.path.dirname(os.path.dirname(os.path.realpath(command))))
    return [Path(home, conf, "settings.xml") for home in homes if home for conf in ("conf", "libexec/conf")]
