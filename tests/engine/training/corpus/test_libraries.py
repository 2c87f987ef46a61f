"""Mining calls to a library, whose jar comes through the real apt from a repository in a temporary folder."""

import shutil
import subprocess
import zipfile

import pytest

from limner.engine.errors import LimnerError
from limner.engine.sketch.grammar import calls_of, from_json
from limner.engine.training.corpus import debian
from limner.engine.training.corpus.catalogue import open_projects
from limner.engine.training.corpus.libraries import fetch_libraries
from limner.engine.training.corpus.manifest import Library, Manifest, Package
from limner.engine.training.corpus.mining import mine_corpus
from limner.engine.training.corpus.records import read_records
from limner.engine.training.miners import bodies, sketches
from tests.support import write_files

pytestmark = pytest.mark.skipif(not shutil.which("apt-get"), reason="needs apt")
LIBRARY = Library("lib", ("liblib-java",), ("org.lib.",), internal=("org.lib.parts.",))
IN_THE_JAR = {
    "org/lib/Check.java": """package org.lib; public class Check {
        public static Check that(Object value) { return new Check().again(); } public void isOne() {}
        public Check again() { return this; } void shared() {} }""",
    "org/lib/internal/Guts.java": "package org.lib.internal; public class Guts { public static void poke() {} }",
    "org/lib/parts/Part.java": "package org.lib.parts; public class Part { public static void turn() {} }",
}
USERS = {
    "org/lib/CheckTest.java": """package org.lib; import static org.lib.Check.that;
        class CheckTest { void counts(java.util.List<String> names) {
            org.lib.internal.Guts.poke(); org.lib.parts.Part.turn(); new Helper().help();
            that(names.size()).isOne(); }
        void peeks(Check check) { check.shared(); } }""",
    "org/lib/Helper.java": "package org.lib; public class Helper { public void help() {} }",
    "skipped/Other.java": "class Other { int run(String text) { return text.length(); } }",
}


@pytest.fixture
def package(tmp_path, monkeypatch, jdk):
    """Publishes the library's jar, and gives a project with its sources and its tests."""
    project, mirror = write_files(tmp_path / "lib-1.0", IN_THE_JAR | USERS), tmp_path / "mirror"
    subprocess.run([jdk.home / "bin/javac", "-d", tmp_path / "classes", *IN_THE_JAR], cwd=project, check=True)
    control = "Package: liblib-java\nVersion: 1.0\nArchitecture: all\nMaintainer: nobody\nDescription: a library\n"
    tree = write_files(tmp_path / "tree", {"DEBIAN/control": control, "usr/share/java/README": ""})
    with zipfile.ZipFile(tree / "usr/share/java/lib.jar", "w") as jar:
        for path in (tmp_path / "classes").rglob("*.class"):
            jar.write(path, path.relative_to(tmp_path / "classes"))
    (tree / "usr/share/java/lib-1.0.jar").symlink_to("lib.jar")
    mirror.mkdir()
    subprocess.run(["dpkg-deb", "--build", tree, deb := mirror / "lib.deb"], check=True, capture_output=True)
    listing = f"{control}Filename: ./lib.deb\nSize: {deb.stat().st_size}\nSHA256: {debian.checksum(deb)}\n"
    write_files(tmp_path, {"mirror/Packages": listing, "apt/sources.list": f"deb [trusted=yes] copy:{mirror} ./\n"})
    monkeypatch.setattr(debian, "APT_CONFIGURATION", tmp_path / "apt")
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path / "cache"))
    tarball = tmp_path / "cache/corpus/downloads/lib_1.0.orig.tar.gz"
    shutil.make_archive(str(tarball).removesuffix(".tar.gz"), "gztar", tmp_path, "lib-1.0")
    fields = {"licence": "MIT", "split": "train", "miners": ("sketches",), "types_only": ("/skipped/",)}
    return Package(name="lib", version="1.0", sha256=debian.checksum(tarball), **fields)


def test_only_a_users_calls_to_the_public_api_are_mined(package, tmp_path, jdk):
    projects = open_projects(manifest=Manifest(1, (package,), libraries=(LIBRARY,)), jdk=jdk)
    assert [jar.name for jar in projects["lib"].libraries[0].jars] == ["lib.jar"]
    outcomes = mine_corpus(projects, [bodies.__name__, sketches.__name__], tmp_path / "out")
    assert next(outcomes).miner == "sketches"
    records = read_records(tmp_path / "out", "sketches", "train", ["lib"])
    mined = [[call.name for call in calls_of(from_json(record["sketch"]))] for record in records]
    assert mined == [["size"], ["size", "that", "isOne"]]


def test_a_library_that_the_mirror_lacks_is_explained_and_can_be_left_out(package):
    missing, warnings = Library("gone", ("libgone-java",), ("org.gone.",)), []
    with pytest.raises(LimnerError, match=r"library gone: .*libgone-java.*Put its jars in"):
        fetch_libraries([missing])
    assert [found.library for found in fetch_libraries([missing, LIBRARY], warnings.append)] == [LIBRARY]
    assert "without gone" in warnings[0]
