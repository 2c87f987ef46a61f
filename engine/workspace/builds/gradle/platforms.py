"""What Android's and JavaFX's plug-ins put on the classpath, which no script lists."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from limner.engine.errors import LimnerError
from limner.engine.workspace.builds.maven.profiles import this_system
from limner.engine.workspace.builds.model import Dependency, Missing
from limner.engine.workspace.builds.parsing import read_properties
from limner.engine.workspace.builds.watch import Watch

_USUAL_SDKS = ("~/Android/Sdk", "~/Library/Android/sdk", "${LOCALAPPDATA}/Android/Sdk", "/usr/lib/android-sdk")
_JAVAFX_NEEDS = {"base": (), "graphics": ("base",), "web": ("controls", "media", "graphics", "base")}


def android_jar(level: str, root: Path, watch: Watch) -> tuple[Path | None, Missing | None]:
    """For a `level` that only the build can compute, the newest that is installed."""
    sdk = next(filter(watch.exists, _sdks(root, watch)), None)
    name = f"android.jar for API {level}" if level else "android.jar"
    if not sdk:
        return None, Missing(name, "Name the Android SDK with sdk.dir in local.properties, or with ANDROID_HOME.")
    patterns = (f"android-{level}", f"android-{level}[.-]*") if level else ("android-[0-9]*",)
    jars = watch.matches(sdk / "platforms", *(f"{pattern}/android.jar" for pattern in patterns))
    if not level:
        jars.sort(key=lambda jar: -int(re.findall(r"\d+", jar.parent.name)[0]))
    package = f"platforms;android-{level}" if level else "platforms;android-<compileSdk>"
    return (jars[0], None) if jars else (None, Missing(name, f'Run `sdkmanager "{package}"` for the SDK in {sdk}.'))


def _sdks(root: Path, watch: Watch) -> list[Path]:
    watch.note(local := root / "local.properties")
    named = [os.environ.get("ANDROID_HOME"), os.environ.get("ANDROID_SDK_ROOT")]
    with suppress(LimnerError):
        named.insert(0, re.sub(r"\\(.)", r"\1", read_properties(local).get("sdk.dir", "")))
    usual = (os.path.expanduser(os.path.expandvars(place)) for place in _USUAL_SDKS)
    return [root / name for name in (*named, *usual) if name]


def javafx_artifacts(modules: list[str], version: str) -> list[Dependency]:
    """The classes are in each module's jar for this system. The plug-in downloads no other, so none is followed."""
    system = this_system()
    classifier = "win" if system.is_of("windows") else "mac" if system.is_of("mac") else "linux"
    classifier += "-aarch64" if system.arch == "aarch64" and classifier != "win" else ""
    names = [module.removeprefix("javafx.") for module in modules if module.startswith("javafx.")]
    needed = (each for name in names for each in (name, *_JAVAFX_NEEDS.get(name, ("graphics", "base"))))
    return [
        Dependency("org.openjfx", f"javafx-{name}", version, classifier=classifier, exclusions=frozenset({("*", "*")}))
        for name in dict.fromkeys(needed)
    ]
