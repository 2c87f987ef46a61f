import struct
import subprocess
import zlib

import pytest

from limner.engine.errors import LimnerError
from limner.engine.java.classes import jdk as jdks
from limner.engine.java.classes.jdk import Jdk, find_jdk, installed_jdks, jdk_classes
from limner.engine.java.classes.jimage import ImageClasses
from tests.engine.workspace.fixtures import compile_to, mutations
from tests.support import write_files


def fake(home, version, tools=("java", "javac")):
    programs = {f"bin/{tool}{suffix}": "" for tool in tools for suffix in ("", ".exe")}
    write_files(home, {"release": f'JAVA_VERSION="{version}"\n', **programs})
    for program in programs:
        (home / program).chmod(0o755)
    return home


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine whose only JDKs are those that the test makes."""
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.delenv("JDK_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.setattr(jdks, "USUAL_PLACES", (f"{tmp_path}/usual/*",))
    return tmp_path


def test_the_setting_beats_java_home_the_path_and_the_usual_places(bare, monkeypatch):
    fake(bare / "usual/a", "21.0.1")
    fake(bare / "usual/b.jdk/Contents/Home", "24-ea")
    assert find_jdk() == Jdk(bare / "usual/b.jdk/Contents/Home", 24)
    (bare / "path").mkdir()
    (bare / "path/javac").symlink_to(fake(bare / "linked", "19") / "bin/javac")
    assert find_jdk().version == 19
    monkeypatch.setenv("JAVA_HOME", str(fake(bare / "named", "18")))
    assert find_jdk().version == 18
    assert find_jdk(fake(bare / "set", "17.0.2")).version == 17
    assert find_jdk(bare / "set/bin/java").home == bare / "set"


@pytest.mark.parametrize(
    ("version", "tools", "cause"),
    [("21", ["java"], "a JRE"), ("1.8.0_392", ["java", "javac"], "Java 8, which is too old"), ("21", [], "no JDK")],
)
def test_an_unfit_java_is_explained_or_passed_over(bare, monkeypatch, version, tools, cause):
    monkeypatch.setenv("JAVA_HOME", str(home := fake(bare / "unfit", version, tools)))
    with pytest.raises(LimnerError, match=f"{cause}.*JAVA_HOME"):
        find_jdk()
    fake(bare / "usual/fit", "17")
    assert find_jdk().version == 17
    with pytest.raises(LimnerError, match=cause):
        find_jdk(home)


@pytest.mark.parametrize("each", installed_jdks(), ids=lambda each: str(each.version))
def test_each_installed_jdk_gives_its_exported_classes(each):
    classes = jdk_classes(each)
    assert {"java.util.Map.Entry", "java.net.http.HttpClient", "java.lang.AbstractStringBuilder"} <= set(
        classes.names()
    )
    assert not [name for name in classes.names() if name.startswith(("jdk.internal.", "sun.nio.ch", "jdk.incubator."))]
    assert ("getFirst" in classes.find("java.util.List").methods) == (each.version >= 21)
    assert classes.find("java.lang.Object").supertypes == ()
    read = classes.find("java.nio.file.Files").methods["readAllLines"]
    assert {(str(method.returns), str(method.throws[0]), len(method.params)) for method in read} == {
        ("java.util.List<java.lang.String>", "java.io.IOException", count) for count in (1, 2)
    }


def test_an_image_of_unknown_format_is_read_through_the_jdks_own_tool(jdk, tmp_path, monkeypatch):
    def extract(command, **_):
        return run([*command[:-1], "--include", "glob:/java.base/module-info.class,glob:/java.base/java/util/*", image])

    run, image = subprocess.check_call, str(jdk.home / "lib/modules")
    monkeypatch.setattr(subprocess, "run", extract)  # only to extract less
    (write_files(tmp_path, {"lib/modules": b"from the future" * 9}) / "bin").symlink_to(jdk.home / "bin")
    assert jdk_classes(Jdk(tmp_path, 99)).find("java.util.Map.Entry") == jdk_classes(jdk).find("java.util.Map.Entry")


def test_an_unreadable_jdk_is_explained(tmp_path):
    with pytest.raises(LimnerError, match="Cannot read the classes of the JDK"):
        jdk_classes(find_jdk(fake(tmp_path, "21")))


def zipped_image(files):
    """What `jlink --compress zip` writes, less the hash table."""
    strings, locations, starts, resources = bytearray(b"\0"), bytearray(), [], bytearray()

    def text(value):
        strings.extend(value.encode() + b"\0")
        return len(strings) - len(value) - 1

    for (parent, base), content in files.items():
        stored = struct.pack("=I25x", 0xCAFEFAFA) + zlib.compress(content)
        values = [text("java.base"), text(parent), text(base), text("class"), len(resources), len(stored), len(content)]
        starts.append(len(locations))
        locations += b"".join(struct.pack(">BI", kind << 3 | 3, value) for kind, value in enumerate(values, 1)) + b"\0"
        resources += stored
    header = struct.pack("=7I", 0xCAFEDADA, 0x10000, 0, len(starts), len(starts), len(locations), len(strings))
    return header + struct.pack(f"={4 * len(starts)}x{len(starts)}I", *starts) + locations + strings + resources


def test_compressed_and_mutated_images(jdk, tmp_path):
    sources = {
        "module-info.java": "module m { exports open1; exports friendly to java.sql; }",
        **{f"{name}/A.java": f"package {name}; public class A {{}}" for name in ("open1", "friendly", "closed")},
    }
    folder = compile_to(tmp_path, jdk, sources)
    files = {
        ("".join(f.relative_to(folder).parts[:-1]), f.stem): f.read_bytes() for f in sorted(folder.rglob("*.class"))
    }
    (tmp_path / "modules").write_bytes(image := zipped_image(files))
    classes = ImageClasses(tmp_path / "modules")
    assert list(classes.names()) == ["open1.A"] and "new" in classes.find("open1.A").methods
    for number, data in enumerate(mutations(image, 300)):
        (path := tmp_path / f"modules{number}").write_bytes(data)
        try:
            assert ImageClasses(path).find("open1.A") in (None, classes.find("open1.A"))
        except ValueError as error:
            assert str(error)
