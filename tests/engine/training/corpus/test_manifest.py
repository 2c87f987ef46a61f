"""The shipped manifest, and fetching through the real apt from a repository in a temporary folder."""

import shutil
import zipfile

import msgspec
import pytest

from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import Jdk
from limner.engine.training.corpus import debian
from limner.engine.training.corpus.catalogue import open_projects
from limner.engine.training.corpus.manifest import Entry, Manifest, Package, read_manifest
from tests.support import write_files

needs_apt = pytest.mark.skipif(not shutil.which("apt-get"), reason="needs apt")
SHARED = "class Shared { int size() { return 1; } }"


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a source package into the only repository that apt is told of."""
    mirror = write_files(tmp_path / "mirror", {"Sources": ""})
    write_files(tmp_path / "apt", {"sources.list": f"deb [trusted=yes] copy:{mirror} ./\n"})
    monkeypatch.setattr(debian, "APT_CONFIGURATION", tmp_path / "apt")
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path / "cache"))

    def publish(name, files, split="train", exclude=()):
        write_files(tmp_path / f"{name}-1.0", files)
        shutil.make_archive(mirror / f"{name}_1.0.orig", "gztar", tmp_path, f"{name}-1.0")
        tarball = mirror / f"{name}_1.0.orig.tar.gz"
        sha256 = debian.checksum(tarball)
        with (mirror / "Sources").open("a") as index:
            index.write(f"Package: {name}\nBinary: {name}\nVersion: 1.0-3\nDirectory: .\n")
            index.write(f"Checksums-Sha256:\n {sha256} {tarball.stat().st_size} {tarball.name}\n\n")
        return Package(name=name, version="1.0", sha256=sha256, licence="MIT", split=split, exclude=exclude)

    return publish


def test_the_shipped_manifest_holds_out_whole_projects_and_marks_the_jdk():
    manifest = read_manifest()
    held_out = {package.name: package.split for package in manifest.packages if package.split != "train"}
    assert held_out == dict.fromkeys(["ant", "dropwizard-metrics"], "validation") | dict.fromkeys(
        ["commons-io", "httpcomponents-client5", "jakarta-jmeter"], "test"
    )
    assert all(len(package.sha256) == 64 for package in manifest.packages)
    assert all(package.permissive or package.miners == ("sketches",) for package in manifest.packages)
    assert not Entry(licence="Apache-2.0 AND EPL-1.0", split="train").permissive
    assert not manifest.jdk.permissive


@pytest.mark.parametrize(("text", "message"), [("format = 2", "has format 2"), ("format = 1\n[jdk]", "licence")])
def test_a_bad_manifest_is_explained(tmp_path, text, message):
    with pytest.raises(LimnerError, match=message):
        read_manifest(write_files(tmp_path, {"corpus.toml": text}) / "corpus.toml")


def test_both_syntaxes_of_source_list_are_turned_to_sources():
    assert debian.as_source_entries("Types: deb\nSuites: deb x\n") == "Types: deb-src\nSuites: deb x\n"
    assert debian.as_source_entries("deb a b\n# deb c d\ndeb-src e f") == "deb-src a b\n# deb c d\ndeb-src e f"


def test_another_release_is_asked_of_debians_own_archive_only():
    lines = "deb http://m/debian bookworm main\ndeb http://m/debian bookworm-updates main\ndeb http://x/apt stable main"
    assert debian.in_suite(lines, "bullseye") == "deb http://m/debian bullseye main\n"
    stanzas = "URIs: http://m/debian\nSuites: bookworm bookworm-updates\n\nURIs: http://m/debian-security\nSuites: s"
    assert debian.in_suite(stanzas, "bullseye") == "URIs: http://m/debian\nSuites: bullseye\n"


@needs_apt
def test_projects_are_fetched_once_and_share_no_file_across_splits(tmp_path, publish):
    files = {"Shared.java": SHARED, "Lib.java": "class Lib { int a; }", "vendor/V.java": "class V { int v; }"}
    packages = publish("lib", files, exclude=("/vendor/",)), publish("held", {"x/Shared.java": SHARED}, "test")
    (tmp_path / "jdk/lib").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "jdk/lib/src.zip", "w") as archive:
        archive.writestr("java.base/Shared.java", SHARED)
        archive.writestr("java.base/Map.java", "interface Map { void clear(); }")
    manifest = Manifest(1, packages, Entry(licence="GPL-2.0-only", split="train"))
    projects = open_projects(manifest=manifest, jdk=Jdk(tmp_path / "jdk", 21))
    assert {name: (project.files, project.permissive, project.own) for name, project in projects.items()} == {
        "lib": ({"train": ("Lib.java",)}, True, False),
        "held": ({"test": ("x/Shared.java",)}, True, False),
        "jdk": ({"train": ("java.base/Map.java",)}, False, False),
    }
    shutil.rmtree(tmp_path / "mirror")
    shutil.rmtree(tmp_path / "cache/corpus/downloads")
    assert open_projects(manifest=manifest, jdk=Jdk(tmp_path / "jdk", 21)) == projects


@needs_apt
def test_a_version_that_has_gone_is_explained_and_can_be_left_out(tmp_path, publish):
    gone = msgspec.structs.replace(publish("old", {"A.java": SHARED}), version="0.9", sha256="0" * 64)
    manifest = Manifest(1, (gone, publish("lib", {"Shared.java": SHARED})), Entry(licence="GPL", split="train"))
    with pytest.raises(LimnerError, match=r"old 0\.9: that version has left the mirror, which has 1\.0-3.*--projects"):
        open_projects(manifest=manifest, jdk=Jdk(tmp_path, 21))
    warnings = []
    projects = open_projects(wanted=["lib"], manifest=manifest, jdk=Jdk(tmp_path, 21), warn=warnings.append)
    assert list(projects) == ["lib"]
    assert "without old" in warnings[0]
    assert "src.zip is missing" in warnings[1]


def test_without_apt_a_tarball_put_there_serves_if_its_checksum_is_right(tmp_path, publish, monkeypatch):
    package = publish("lib", {"Shared.java": SHARED})
    monkeypatch.setenv("PATH", "")
    downloads, tarball = debian.Downloads(tmp_path / "mirror"), tmp_path / "mirror/lib_1.0.orig.tar.gz"
    assert downloads.fetch(package) == tarball
    tarball.write_bytes(b"something else")
    with pytest.raises(LimnerError, match=f"no apt-get.*{package.sha256}"):
        downloads.fetch(package)
