import pytest

from limner.engine.java import types
from limner.engine.java.classes.jars import jar_classes
from limner.engine.java.declarations import outline
from limner.engine.java.lombok import member_edits, with_members
from limner.engine.java.syntax import JavaFile
from tests.engine.workspace.fixtures import compile_to, debian_jar, mutations

MODEL = """
package shop;
import java.util.*;
import lombok.*;
import lombok.experimental.*;
import lombok.extern.java.Log;

@Data class Person {
    static int count;
    @Getter @Setter static String motto;
    private final String name;
    private final int legs = 2;
    @NonNull private Map<String,
        List<Integer>> scores;
    private boolean active, isAdmin;
    private Boolean boxed;
    @Getter(AccessLevel.NONE) @Setter(AccessLevel.PROTECTED) private int secret[];
    private String eMail;
    public String getname() { return name; }
}
@Value(staticConstructor = "of") @With class Pair<A extends Number, B> { A first; B second; }
@Getter @RequiredArgsConstructor enum Level { LOW(1), HIGH(2); private final int rank; }
@Log enum Quiet { ONE }
@Log @NoArgsConstructor(access = AccessLevel.PROTECTED) @AllArgsConstructor(staticName = "at") class Spot {
    int x;
    void say() { log.info("here"); }
}
@Getter @Setter @Accessors(fluent = true) class Fluent { int size; @Accessors(fluent = false, chain = true) long age; }
@Value @Builder(toBuilder = true) class Order<T> {
    T item;
    @Builder.Default int amount = 1;
    @Singular List<String> entries;
    @Singular("price") Map<String, ? extends Number> priceList;
}
class Mail {
    @Builder(setterPrefix = "with", builderMethodName = "draft", buildMethodName = "send")
    Mail(String to, int... ids) {}
    @Builder(builderClassName = "Maker") static <T> List<T> make(T seed) { return null; }
}
@Builder class Begun { int a; int b; static class BegunBuilder { public BegunBuilder a(long a) { return this; } } }
@Builder record Range(int from, int to) {}
@SuperBuilder abstract class Animal<F> { F food; }
@SuperBuilder(toBuilder = false) class Dog extends Animal<String> { int tricks; }
@UtilityClass class Texts { public int width = 80; public String trim(String text) { return text; } }
@StandardException class Oops extends Exception {}
class Use {
    Dog dog = Dog.builder().food("bone").tricks(2).build();
    Order<String> order = Order.<String>builder().item("x").entry("a").price("b", 1).build().toBuilder().build();
}
"""
# Lombok's plumbing, and what every class inherits anyway.
UNMODELLED = {"equals", "hashCode", "toString", "canEqual", "self"}


def signatures(folder):
    classes = jar_classes(folder)
    infos = [info for info in map(classes.find, classes.names()) if not info.flags & types.PRIVATE]
    return {
        (info.name, method.name, tuple(map(str, method.params)), str(method.returns), method.flags & ~types.ABSTRACT)
        for info in infos
        for group in info.methods.values()
        for method in group
        if method.name not in UNMODELLED and not (method.name == "new" and info.name.endswith(("Builder", "Maker")))
    }


def test_the_stubs_have_the_signatures_that_lombok_generates(tmp_path, jdk):
    lombok = str(debian_jar("lombok.jar", "liblombok-java"))
    if jdk.version != 17:
        pytest.skip("Debian's Lombok runs on its own JDK")
    stubbed = with_members(JavaFile(MODEL)).text
    assert stubbed.count("\n") == MODEL.count("\n")
    ours = signatures(compile_to(tmp_path / "ours", jdk, {"Model.java": stubbed}, "-cp", lombok, "-proc:none"))
    real = signatures(compile_to(tmp_path / "real", jdk, {"Model.java": MODEL}, "-cp", lombok))
    assert ours == real


def methods(text):
    return {method.name for each in outline(with_members(JavaFile(text))).classes for method in each.methods}


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("import lombok.Value; @Value", {"getSize", "new"}),
        ("@lombok.Getter", {"getSize"}),
        ("import lombok.*; import org.springframework.beans.factory.annotation.Value; @Value", set()),
        ("/* not lombok */ @Data", set()),
    ],
)
def test_only_lomboks_own_annotations_count(header, expected):
    assert methods(header + " class Box { int size; }") == expected


def test_a_half_typed_method_keeps_the_members():
    assert "getSize" in methods("@lombok.Data class Box { int size; void grow() { size = Math.; } }")


def test_mutated_source_only_ever_gets_insertions_within_a_line():
    for data in mutations(MODEL.encode(), 150):
        text = data.decode(errors="replace")
        for edit in member_edits(JavaFile(text)):
            assert 0 <= edit.start == edit.end <= len(text) and not {"\n", "\r"} & set(edit.text)
