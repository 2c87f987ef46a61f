"""What the tests of class files, builds and workspaces share."""

import io
import random
import subprocess
import zipfile
from pathlib import Path

import pytest

from limner.engine.budget import Budget
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import Edit, apply_edits
from limner.engine.workspace import Workspace
from tests.support import at_cursor, write_files


def debian_jar(name, package):
    path = Path("/usr/share/java", name)
    if not path.exists():
        pytest.skip(f"needs Debian's {package}")
    return path


def loaded(root, files=None, jdk=None, **options):
    workspace = Workspace([write_files(root, files or {})], jdk, **options)
    workspace.load()
    return workspace


def compile_to(folder, jdk, sources, *options):
    """The folder of classes."""
    write_files(folder, sources)
    command = [jdk.home / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", "classes"]
    done = subprocess.run([*command, *options, *sources], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder / "classes"


def zipped(entries):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()


def mutations(data, count):
    """Truncated, overwritten, shortened and repeated versions of `data`, the same on every run."""
    draw = random.Random(len(data))
    for _ in range(count):
        at, span = draw.randrange(len(data)), draw.choice([1, 1, 2, 8, 40])
        borrowed = data[draw.randrange(len(data)) :][:span]
        yield draw.choice(
            [
                data[:at],
                data[:at] + draw.randbytes(span) + data[at + span :],
                data[:at] + borrowed + data[at + span :],
                data[:at] + data[at + span :],
                data[:at] + borrowed * draw.choice([1, 300]) + data[at:],
            ]
        )


def pom(coordinates, *dependencies, parent="", extra=""):
    """A dependency is `group:artifact:version`, then optionally a space and more XML."""
    above = f"<parent>{elements(parent)}</parent>" if parent else ""
    return (
        f'<project xmlns="http://maven.apache.org/POM/4.0.0">{above}{elements(coordinates)}'
        f"{listed(*dependencies)}{extra}</project>"
    )


def listed(*dependencies):
    split = (dependency.partition(" ") for dependency in dependencies)
    inside = "".join(f"<dependency>{elements(name)}{more}</dependency>" for name, _, more in split)
    return f"<dependencies>{inside}</dependencies>"


def managing(*dependencies):
    return f"<dependencyManagement>{listed(*dependencies)}</dependencyManagement>"


def elements(coordinates):
    pairs = zip(("groupId", "artifactId", "version"), coordinates.split(":"))
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in pairs if value)


class Repositories:
    """Maven's repository and Gradle's cache in a home folder of the test's own."""

    EMPTY_JAR = b"PK\x05\x06" + bytes(18)

    def __init__(self, home):
        self.home = home

    def install(self, coordinates, *dependencies, jar=EMPTY_JAR, gradle=False, **more):
        group, artifact, version = coordinates.split(":")
        files = {"pom": pom(coordinates, *dependencies, **more), "jar": jar}
        for kind, content in files.items():
            folder = f".m2/repository/{group.replace('.', '/')}/{artifact}/{version}"
            if gradle:
                folder = f".gradle/caches/modules-2/files-2.1/{group}/{artifact}/{version}/{kind.encode().hex()}"
            if content:
                write_files(self.home / folder, {f"{artifact}-{version}.{kind}": content})


def jar_names(module):
    return [jar.stem for jar in module.classpath]


def opinions(workspace, compiler, path, marked, *expressions):
    """For each expression put at `$0`: its type by the resolver, and whether javac accepts it."""
    file, at = at_cursor(marked, path)
    edits = [[Edit(at, at, f"Object it = {expression};")] for expression in expressions]
    verdicts = compiler.check(file, edits, workspace.module_of(path), Budget(120))
    types = []
    for [edit] in edits:
        edited = JavaFile(apply_edits(file.text, [edit]), path)
        value = edited.node_at(at + len("Object ")).parent.child_by_field_name("value")
        types.append(str(workspace.resolver(edited).type_of(value)).replace("java.lang.", ""))
    return [(type_, verdict.ok) for type_, verdict in zip(types, verdicts)]
