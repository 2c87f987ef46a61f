"""Limner's classpaths against those of Maven itself, on seeded random graphs of dependencies."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from limner.engine.workspace.builds import read_builds
from limner.engine.workspace.builds.maven.profiles import this_system
from tests.engine.workspace.fixtures import elements, listed, managing, pom
from tests.support import write_files

DEBIAN = Path("/usr/share/maven-repo")
PLUGIN = DEBIAN / "org/apache/maven/plugins/maven-dependency-plugin"
PROJECTS = int(os.environ.get("LIMNER_TEST_POMS", "30"))
LIBRARIES = 10
SCOPES = ["compile", "runtime", "provided", "test"]
MODEL = "<modelVersion>4.0.0</modelVersion>"
PARENT = MODEL + "<packaging>pom</packaging>"


def dependencies(draw, among, most, scoped=0.45):
    found = []
    for number in draw.sample(among, min(len(among), draw.randint(1, most))):
        more = f"<scope>{draw.choice(SCOPES)}</scope>" if draw.random() < scoped else ""
        more += "<optional>true</optional>" if draw.random() < 0.08 else ""
        if draw.random() < 0.15:
            more += f"<exclusions><exclusion>{elements(f'g:l{draw.randrange(LIBRARIES)}')}</exclusion></exclusions>"
        found.append(f"g:l{number}:{draw.randint(1, 3)} {more}")
    return found


def profile(draw, among):
    family = draw.choice(["unix", "windows", "!mac", this_system().name])
    activation = f"<activation><os><family>{family}</family></os></activation>"
    return f"<profiles><profile>{activation}{listed(*dependencies(draw, among, 2))}</profile></profiles>"


def publish(draw, repositories):
    for number in range(LIBRARIES):
        later = list(range(number + 1, LIBRARIES))
        for version in "123":
            extra = MODEL + (profile(draw, later) if draw.random() < 0.2 else "")
            repositories.install(f"g:l{number}:{version}", *dependencies(draw, later, 4, 0.3), extra=extra)
    repositories.install("g:picky:1", "g:l9:[2,3)", extra=MODEL)
    versions = "".join(f"<version>{version}</version>" for version in "123")
    listing = f"<metadata><versioning><versions>{versions}</versions></versioning></metadata>"
    write_files(repositories.home, {".m2/repository/g/l9/maven-metadata-local.xml": listing})


def projects(draw):
    every, files = list(range(LIBRARIES)), {}
    for number in range(PROJECTS):
        inherited = dependencies(draw, every, 2) if draw.random() < 0.4 else []
        managed = managing(*dependencies(draw, every, 3, 0.6)) if draw.random() < 0.6 else ""
        files[f"p{number}/parent/pom.xml"] = pom(f"t:parent{number}:1", *inherited, extra=PARENT + managed)
        own = dependencies(draw, every[:8], 4) + (["g:picky:1"] if draw.random() < 0.2 else [])
        extra = MODEL + (profile(draw, every) if draw.random() < 0.3 else "")
        files[f"p{number}/parent/app/pom.xml"] = pom(f":app{number}", *own, parent=f"t:parent{number}:1", extra=extra)
    modules = "".join(f"<module>p{number}/parent/app</module>" for number in range(PROJECTS))
    return files | {"pom.xml": pom("t:all:1", extra=f"{PARENT}<modules>{modules}</modules>")}


def test_classpaths_are_those_of_maven(tmp_path, repositories, jdk):
    if not (shutil.which("mvn") and PLUGIN.exists() and (DEBIAN / "junit/junit/4.x").exists()):
        pytest.skip("needs Debian's maven, libmaven-dependency-plugin-java and junit4")
    publish(draw := random.Random(17), repositories)
    write_files(tmp_path, files := projects(draw))
    repository = repositories.home / ".m2/repository"
    for group in DEBIAN.iterdir():
        (repository / group.name).symlink_to(group)
    version = max(each.name for each in PLUGIN.iterdir() if each.name[0].isdigit())
    goal = f"org.apache.maven.plugins:maven-dependency-plugin:{version}:list"
    command = ["mvn", "-o", "-q", "-B", f"-Dmaven.repo.local={repository}", "-DoutputFile=list.txt", goal]
    environment = os.environ | {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:]

    modules = read_builds([tmp_path / name for name in files], jdk.version).modules
    for number in range(PROJECTS):
        module = modules[tmp_path / f"p{number}/parent/app"]
        lines = (module.folder / "list.txt").read_text().split()
        chosen = [line.split(":") for line in lines if line.startswith("g:")]
        main = [f"{name}-{version}" for _, name, _, version, scope in chosen if scope in ("compile", "provided")]
        assert [jar.stem for jar in module.main.jars] == main, module.folder
        assert [jar.stem for jar in module.test.jars] == [f"{name}-{version}" for _, name, _, version, _ in chosen]
        assert chosen and module.missing == []
