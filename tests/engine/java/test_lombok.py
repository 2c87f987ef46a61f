import pytest

from limner.engine.java import types
from limner.engine.java.classes.jars import jar_classes
from limner.engine.java.declarations import outline
from limner.engine.java.lombok import member_edits, with_members
from limner.engine.java.lombok.config import config_for
from limner.engine.java.syntax import JavaFile
from tests.engine.workspace.fixtures import compile_to, debian_jar, mutations
from tests.support import write_files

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
@Data @Builder @Accessors(prefix = {"m", "_"}) class Book {
    String mTitle, _isbn, mode, other;
    boolean mIsLent;
    @Accessors(prefix = "") int pages;
    @Getter static class Page { int mNumber; }
}
@FieldDefaults(level = AccessLevel.PROTECTED, makeFinal = true) @RequiredArgsConstructor @FieldNameConstants
class Fixed { int x; @NonFinal int y; @PackagePrivate @FieldNameConstants.Exclude int z; static int n; }
class Use {
    Dog dog = Dog.builder().food("bone").tricks(2).build();
    Order<String> order = Order.<String>builder().item("x").entry("a").price("b", 1).build().toBuilder().build();
}
"""
# Lombok's plumbing, and what every class inherits anyway.
UNMODELLED = {"equals", "hashCode", "toString", "canEqual", "self"}

HELPERS = ("Builder", "Maker", "Kit", "Fields")

CONFIGURED = """
import lombok.*;
import lombok.experimental.*;
@Data @Builder class Guest { String m_email; boolean m_vip; int xAge; long plain; }
@Data @Accessors(fluent = false, prefix = {}) @FieldNameConstants class Host { boolean isIn; @NonFinal int uShaped; }
@Setter @Accessors(chain = false) class Room { int m_beds; }
@CustomLog class Desk { int open; void ring() { LOGGER.fine("ring"); } }
"""
SOURCES = {"Model.java": MODEL, "a/b/Configured.java": CONFIGURED}
CONFIGS = {
    "lombok.config": "config.stopBubbling = true",
    "a/lombok.config": "import ../shared.config\nlombok.accessors.prefix += x\nlombok.accessors.prefix += m_\n"
    "lombok.fieldDefaults.defaultFinal = true\n# lombok.log.fieldName = no\nlombok.fieldNameConstants.uppercase=true",
    "a/b/lombok.config": "lombok.accessors.prefix -= x\nclear lombok.fieldDefaults.defaultFinal\n"
    "lombok.builder.className = *Kit\r\nlombok.log.fieldName = LOGGER\nlombok.fieldDefaults.defaultPrivate = true\n"
    "lombok.log.custom.declaration = java.util.logging.Logger java.util.logging.Logger.getLogger(NAME)",
    "shared.config": "LOMBOK.accessors.fluent = TRUE\nlombok.getter.noIsPrefix = true\n"
    "lombok.accessors.capitalization = beanspec",
}


def signatures(folder):
    classes = jar_classes(folder)
    infos = [info for info in map(classes.find, classes.names()) if not info.flags & types.PRIVATE]
    fields = {(info.name, field.name, field.flags) for info in infos for field in info.fields.values()}
    return fields | {
        (info.name, method.name, tuple(map(str, method.params)), str(method.returns), method.flags & ~types.ABSTRACT)
        for info in infos
        for group in info.methods.values()
        for method in group
        if method.name not in UNMODELLED and not (method.name == "new" and info.name.endswith(HELPERS))
    }


def test_the_stubs_have_the_signatures_that_lombok_generates(tmp_path, jdk):
    lombok = str(debian_jar("lombok.jar", "liblombok-java"))
    if jdk.version != 17:
        pytest.skip("Debian's Lombok runs on its own JDK")
    write_files(tmp_path / "real", CONFIGS)
    stubbed = {name: with_members(JavaFile(text, tmp_path / "real" / name)).text for name, text in SOURCES.items()}
    assert stubbed["Model.java"].count("\n") == MODEL.count("\n")
    ours = signatures(compile_to(tmp_path / "ours", jdk, stubbed, "-cp", lombok, "-proc:none"))
    real = signatures(compile_to(tmp_path / "real", jdk, SOURCES, "-cp", lombok))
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


def test_a_configuration_stops_the_search_and_survives_damage(tmp_path):
    stopping = b"import lombok.config\nimport missing\n\xff\0 = \nconfig.stopBubbling = true\nlombok.log.fieldName=L"
    write_files(tmp_path, {"lombok.config": "lombok.accessors.chain = true", "a/lombok.config": stopping})
    assert config_for(tmp_path / "b/B.java") == {"accessors.chain": "true"}
    assert config_for(tmp_path / "a/A.java") == {"log.fieldname": "L"}
