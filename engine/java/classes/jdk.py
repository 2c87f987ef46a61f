"""Finding the user's JDK, and the signatures of its exported packages."""

from __future__ import annotations

import glob
import io
import os
import re
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from limner.engine.cache import entry_path, stamp_of
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jars import jar_classes
from limner.engine.java.classes.jimage import ImageClasses, exports_by_module
from limner.engine.java.classes.scratch import scratch_folder
from limner.engine.java.types import ClassProvider
from limner.engine.storage import write_atomically

OLDEST = 17
_IMAGE_MEGABYTES = 300  # that an extracted image takes
_REMEDY = f"Install a JDK {OLDEST} or later, and point JAVA_HOME or the `jdk` setting at it."
_VERSION = re.compile(r'^JAVA_VERSION="?(?:1\.)?(\d{1,4})', re.MULTILINE)
# Where packagers put the real home, below the folder that a user would name.
_HOMES = ("", "Contents/Home", "libexec/openjdk.jdk/Contents/Home", "libexec", "lib/jvm", "lib/openjdk")
USUAL_PLACES = (
    "/usr/lib/jvm/*",
    "/usr/lib64/jvm/*",
    "/usr/java/*",
    "/usr/local/*jdk*",
    "/opt/java/*",
    "/opt/*jdk*",
    "/Library/Java/JavaVirtualMachines/*",
    "~/Library/Java/JavaVirtualMachines/*",
    "/opt/homebrew/opt/openjdk*",
    "/usr/local/opt/openjdk*",
    "~/.sdkman/candidates/java/*",
    "~/.asdf/installs/java/*",
    "~/.local/share/mise/installs/java/*",
    "~/.jenv/versions/*",
    "~/.jdks/*",
    "~/.gradle/jdks/*",
    "~/scoop/apps/*jdk*/current",
    "${ProgramFiles}/*/*jdk*",
    "${ProgramFiles}/Zulu/*",
    "${LOCALAPPDATA}/Programs/*/*jdk*",
)


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: int

    @property
    def java(self) -> Path:
        return _tool(self.home, "java")


def find_jdk(home: Path | None = None) -> Jdk:
    """The JDK at `home`; else that of JAVA_HOME, that on the PATH, or the newest in the usual places."""
    try:
        if home:
            return _jdk_at(home)
    except LimnerError as error:
        raise LimnerError(f"{error}. {_REMEDY}") from None
    named = [os.environ.get("JAVA_HOME"), os.environ.get("JDK_HOME")]
    tools = filter(None, map(shutil.which, ("javac", "java")))
    rejected = []
    for candidate in [*map(Path, filter(None, named)), *(Path(tool).resolve().parent.parent for tool in tools)]:
        try:
            return _jdk_at(candidate)
        except LimnerError as error:
            rejected.append(f" {error}.")
    if installed := installed_jdks():
        return installed[0]
    raise LimnerError(f"No JDK found.{''.join(rejected[:1])} {_REMEDY}")


def installed_jdks() -> list[Jdk]:
    """Those in the usual places, newest first."""
    found = set()
    for pattern in USUAL_PLACES:
        for folder in glob.glob(os.path.expanduser(os.path.expandvars(pattern))):
            try:
                found.add(_jdk_at(Path(folder)))
            except LimnerError:
                continue
    return sorted(found, key=lambda jdk: (jdk.version, jdk.home), reverse=True)


def jdk_classes(jdk: Jdk) -> ClassProvider:
    """The classes of the exported packages. Callers share one provider, and so what it has parsed."""
    try:
        return _classes(jdk, stamp_of(jdk.home / "lib/modules"))
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise LimnerError(f"Cannot read the classes of the JDK at {jdk.home}: {error}. {_REMEDY}") from error


@lru_cache(maxsize=4)
def _classes(jdk: Jdk, stamp: str) -> ClassProvider:
    try:
        return ImageClasses(jdk.home / "lib/modules")
    except ValueError:
        pass
    jar = entry_path("classes", jdk.home, f"-{stamp}.jar")
    try:
        return jar_classes(jar)
    except LimnerError:
        content = _repacked(jdk)
    try:
        write_atomically(jar, content)
    except OSError as error:
        advice = "Free some space, or set LIMNER_CACHE to another folder."
        raise LimnerError(f"Cannot write the JDK's classes to {jar.parent} ({error.strerror}). {advice}") from error
    return jar_classes(jar)


def _repacked(jdk: Jdk) -> bytes:
    """The exported classes as a jar, by way of the JDK's own tool, which reads every kind of image."""
    packed = io.BytesIO()
    with scratch_folder(_IMAGE_MEGABYTES) as scratch, zipfile.ZipFile(packed, "w") as jar:
        command = [str(_tool(jdk.home, "jimage")), "extract", "--dir", str(scratch), str(jdk.home / "lib/modules")]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=300)
        module_infos = {info.parent.name: info.read_bytes() for info in scratch.glob("*/module-info.class")}
        for module, packages in exports_by_module(module_infos).items():
            for package in packages:
                for file in Path(scratch, module, package).glob("*.class"):
                    jar.writestr(f"{package}/{file.name}", file.read_bytes())
    return packed.getvalue()


def _jdk_at(folder: Path) -> Jdk:
    folder = Path(os.path.expanduser(folder))
    if folder.parent.name == "bin" and os.path.isfile(folder):
        folder = folder.resolve().parent
    if folder.name == "bin":
        folder = folder.parent
    for below in _HOMES:
        home = folder / below
        try:
            version = _VERSION.search((home / "release").read_text(errors="replace"))
        except (OSError, ValueError):
            continue
        if not version or not os.path.isfile(_tool(home, "java")):
            continue
        if int(version[1]) < OLDEST:
            raise LimnerError(f"{folder} holds Java {version[1]}, which is too old")
        if not os.path.isfile(_tool(home, "javac")):
            raise LimnerError(f"{folder} holds a JRE, which has no compiler")
        return Jdk(home.resolve(), int(version[1]))
    raise LimnerError(f"{folder} holds no JDK")


def _tool(home: Path, name: str) -> Path:
    return home / "bin" / (f"{name}.exe" if os.name == "nt" else name)
