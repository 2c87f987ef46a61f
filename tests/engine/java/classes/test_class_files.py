import contextlib
import shutil
import zipfile

import pytest

from limner.engine.errors import LimnerError
from limner.engine.java import types
from limner.engine.java.classes.classfile import ClassFileError, canonical_names, read_class
from limner.engine.java.classes.jars import jar_classes
from tests.engine.workspace.fixtures import compile_to, debian_jar, mutations

SHELF = """
package shop;
import java.util.*;
public class Shelf<T extends Number & Comparable<T>> extends AbstractList<T> implements Comparable<Shelf<T>> {
    public static final long BIG = 1L << 40;
    @Deprecated protected transient Map.Entry<String, int[]>[][] rows;
    private int hidden;
    public int größe, \U00010400;
    public T get(int index) { Runnable r = () -> {}; new Object() {}; class Local {} return null; }
    public int size() { return 0; }
    public int compareTo(Shelf<T> other) { return 0; }
    @Deprecated public static <X extends Exception> void fill(long count, List<? super X> into, List<?>... rest)
        throws X, java.io.IOException {}
    public Shelf<T>.Slot<String> slot() throws java.io.IOException { return null; }
    public class Slot<U> { public Slot(U item, double weight) {} }
    public class Plain { public Plain(int width) {} }
    protected static class Box { public enum Size { SMALL, LARGE {} } }
    public record Point(int x, List<String> tags) {}
    public interface Named extends Runnable { String name(Locale locale); default void run() {} }
}
"""
SOURCES = {"Shelf.java": SHELF, "Price.java": "package shop; public class Price { Odd$Name odd; } class Odd$Name {}"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, jdk):
    return compile_to(tmp_path_factory.mktemp("debug"), jdk, SOURCES, "-g")


@pytest.fixture(scope="module")
def classes(folder):
    return jar_classes(folder)


def packed(folder, path, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as jar:
        for file in sorted(folder.rglob("*.class")):
            jar.write(file, file.relative_to(folder))
            jar.write(file, f"META-INF/versions/21/{file.relative_to(folder)}")
    return path


def spelled(method):
    parameters = ", ".join(f"{type_} {name}" for type_, name in zip(method.params, method.param_names, strict=True))
    return f"{method.returns} {method.name}({parameters})" + "".join(f" ^{thrown}" for thrown in method.throws)


def test_only_classes_that_source_can_name_are_listed(classes):
    members = {f"shop.Shelf.{name}" for name in ("Slot", "Plain", "Box", "Box.Size", "Point", "Named")}
    assert set(classes.names()) == {"shop.Shelf", "shop.Price", "shop.Odd$Name", *members}
    assert all(classes.find(name).name == name and classes.find(name).package == "shop" for name in classes.names())
    assert classes.find("shop.Price").fields["odd"].type.name == "shop.Odd$Name"


def test_a_dollar_nests_only_below_a_class_that_exists():
    binaries = ["a/$Gson$Types", "a/$Gson$Types$Impl", "a/List", "a/List$", "a/List$1", "a/List$1$In", "a/package-info"]
    assert {name for _, name in canonical_names(binaries)} == {
        "a.$Gson$Types",
        "a.$Gson$Types.Impl",
        "a.List",
        "a.List$",
    }


def test_generic_signatures(classes):
    shelf = classes.find("shop.Shelf")
    assert [str(bound) for bound in shelf.type_params[0].bounds] == ["java.lang.Number", "java.lang.Comparable<T>"]
    assert list(map(str, shelf.supertypes)) == ["java.util.AbstractList<T>", "java.lang.Comparable<shop.Shelf<T>>"]
    assert str(shelf.fields["rows"].type) == "java.util.Map.Entry<java.lang.String, int[]>[][]"
    assert spelled(shelf.methods["fill"][0]) == (
        "void fill(long count, java.util.List<? super X> into, java.util.List<?>[] rest) ^X ^java.io.IOException"
    )
    assert spelled(shelf.methods["slot"][0]) == "shop.Shelf.Slot<java.lang.String> slot() ^java.io.IOException"


def test_private_synthetic_and_bridge_members_are_left_out(classes):
    shelf = classes.find("shop.Shelf")
    assert set(shelf.fields) == {"BIG", "rows", "größe", "\U00010400"}
    assert {name: len(group) for name, group in shelf.methods.items()} == dict.fromkeys(
        ["new", "get", "size", "compareTo", "fill", "slot"], 1
    )


def test_flags(classes):
    shelf = classes.find("shop.Shelf")
    assert shelf.fields["rows"].flags == types.PROTECTED | types.DEPRECATED
    assert shelf.methods["fill"][0].flags == types.PUBLIC | types.STATIC | types.VARARGS | types.DEPRECATED
    assert classes.find("shop.Shelf.Box").flags == types.PROTECTED | types.STATIC
    assert classes.find("shop.Shelf.Point").flags == types.PUBLIC | types.STATIC | types.FINAL | types.RECORD
    assert classes.find("shop.Shelf.Box.Size").fields["SMALL"].flags & types.ENUM
    assert list(map(str, classes.find("shop.Shelf.Named").supertypes)) == ["java.lang.Runnable"]


@pytest.mark.parametrize("option", ["-g", "-parameters"])
def test_constructors_take_what_source_code_passes(option, classes, tmp_path, jdk):
    if option == "-parameters":
        classes = jar_classes(compile_to(tmp_path, jdk, SOURCES, option))
    assert [spelled(classes.find(f"shop.Shelf.{name}").methods["new"][0]) for name in ("Slot", "Plain", "Point")] == [
        "shop.Shelf.Slot<U> new(U item, double weight)",
        "shop.Shelf.Plain new(int width)",
        "shop.Shelf.Point new(int x, java.util.List<java.lang.String> tags)",
    ]
    abstract = classes.find("shop.Shelf.Named").methods["name"][0]
    assert abstract.param_names == (("locale",) if option == "-parameters" else ())


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_jar_gives_what_its_folder_does(compression, folder, classes, tmp_path):
    path = packed(folder, tmp_path / "shop.jar", compression)
    path.write_bytes(b"#!/bin/sh\n" + path.read_bytes())  # as an executable jar has
    for jar in (jar_classes(path), jar_classes(path)):
        assert {name: jar.find(name) for name in jar.names()} == {name: classes.find(name) for name in classes.names()}


def test_every_class_of_guava_is_read():
    guava = jar_classes(debian_jar("guava.jar", "libguava-java"))
    assert len(guava.names()) > 1000 and all(map(guava.find, guava.names()))
    build = guava.find("com.google.common.collect.ImmutableList.Builder").methods["build"]
    assert list(map(spelled, build)) == ["com.google.common.collect.ImmutableList<E> build()"]


def test_a_replaced_jar_is_listed_again_and_never_misread(folder, tmp_path):
    old = jar_classes(path := packed(folder, tmp_path / "shop.jar"))
    with zipfile.ZipFile(path, "w") as jar:
        jar.write(folder / "shop/Price.class", "shop/Price.class")
    assert set(jar_classes(path).names()) == {"shop.Price"}
    assert old.find("shop.Shelf") is None and old.find("shop.Odd$Name") is None


def test_a_damaged_or_unusable_cache_is_bypassed(folder, classes, tmp_path, monkeypatch):
    monkeypatch.setenv("LIMNER_CACHE", str(cache := tmp_path / "cache"))
    jar_classes(path := packed(folder, tmp_path / "shop.jar"))
    [entry] = cache.rglob("*.msgpack")
    sound = entry.read_bytes()
    for damaged in (b"", *mutations(sound, 30)):
        entry.write_bytes(damaged)
        assert jar_classes(path).find("shop.Shelf") == classes.find("shop.Shelf")
        assert entry.read_bytes() == sound
    shutil.rmtree(cache)
    cache.write_text("a file where the folder should be")
    assert jar_classes(path).find("shop.Shelf") == classes.find("shop.Shelf")


def test_a_missing_or_damaged_jar_is_named(tmp_path):
    with pytest.raises(LimnerError, match=r"gone\.jar is missing"):
        jar_classes(tmp_path / "gone.jar")
    (tmp_path / "page.jar").write_text("<html>404</html>")
    with pytest.raises(LimnerError, match=r"page\.jar is not a readable jar"):
        jar_classes(tmp_path / "page.jar")


def test_an_entry_past_the_limit_is_skipped(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("Bomb.class", bytes(17 << 20))
    assert not jar_classes(tmp_path / "bomb.jar").names()


def test_mutated_class_files_parse_or_raise_one_error(folder):
    rejected = 0
    for name in ("Shelf", "Shelf$Slot", "Shelf$Point"):
        for data in mutations((folder / f"shop/{name}.class").read_bytes(), 1000):
            try:
                assert isinstance(read_class(data).name, str)
            except ClassFileError:
                rejected += 1
    assert 1000 < rejected < 3000


def test_mutated_jars_give_right_answers_or_none(folder, classes, tmp_path):
    found = 0
    for number, data in enumerate(mutations(packed(folder, tmp_path / "shop.jar").read_bytes(), 300)):
        (path := tmp_path / f"{number}.jar").write_bytes(data)
        with contextlib.suppress(LimnerError):
            jar = jar_classes(path)
            for info in filter(None, map(jar.find, jar.names())):
                assert info == classes.find(info.name)
                found += 1
    assert found > 300
