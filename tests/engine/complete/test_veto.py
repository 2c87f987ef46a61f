import pytest

from limner.engine.java.lexer import LEXEME
from tests.engine.complete.typist import typing

FILES = {
    "shop/Base.java": "package shop; public class Base { protected int stock; private int hidden; int local;"
    " public static final int MOST = 1; public enum Kind { NEW } public Base copy() { return this; } }",
    "shop/Half.java": "package shop; public class Half extends missing.Parent {}",
}
HEADER = "import java.util.*;\nimport shop.Base;\nimport shop.Half;\n"
HEADER += "import missing.Thing;\nimport static missing.Checks.check;\n"
PARAMETERS = (
    "String name, List<String> names, Map<String, List<Base>> map, Base base, Half half, Thing thing, int[] sizes"
)


@pytest.fixture
def vetoed(project):
    def first_vetoed(line, header=HEADER, members=""):
        observer, _ = project(FILES).observer(typing("$0", PARAMETERS, members, header))
        lexemes = tuple(LEXEME.findall(line))
        return next(
            (
                " ".join(lexemes[max(0, at - 1) : at + 1])
                for at, x in enumerate(lexemes)
                if observer.vetoes(lexemes[:at], x)
            ),
            None,
        )

    return first_vetoed


@pytest.mark.parametrize(
    ("line", "where"),
    [
        ("name.size();", ". size"),
        ("names.get(0).size();", ". size"),
        ("map.get(name).get(0).hidden = 1;", ". hidden"),
        ("base.local = 1;", ". local"),
        ("base.stock = 1;", ". stock"),
        ("Base.copy();", ". copy"),
        ("Base.Kind.OLD.name();", ". OLD"),
        ("((Base) thing).trim();", ". trim"),
        ("new StringBuilder().add(1);", ". add"),
        ('"a".size();', ". size"),
        ("names.forEach(each -> each.size());", ". size"),
        ("for (String each : names) each.size();", ". size"),
        ("Objects.requireNonNull(base).trim();", ". trim"),
        ("List.of(name, name).get(0).size();", ". size"),
        ("Arrays.asList(name.split(name)).get(0).size();", ". size"),
        ("new ArrayList<>(names).get(0).size();", ". size"),
        ("names.stream().map(x -> x.length()).findFirst().get().trim();", ". trim"),
        ("map.get(name).stream().map(Base::copy).forEach(b -> b.trim());", ". trim"),
        ("names.sort(Comparator.comparing(each -> each.size()));", ". size"),
        ("Collections.sort(names, (a, b) -> b.size());", ". size"),
        ("Math.max(1, 2.5).toString();", ") ."),
        ("sizes[0].toString();", "] ."),
        ("int n = sizes.length();", "length ("),
        ("int n = name.length;", "length ;"),
        ("names.add(nobody);", "nobody )"),
        ("nobody.run();", "nobody ."),
        ("nothing();", "nothing ("),
        ("name.charAt(name);", "name )"),
        ("name.replace(base, name);", "base ,"),
        ("names.addAll(name.trim());", ") )"),
        ("Object o = new Nonesuch();", "Nonesuch ("),
    ],
)
def test_what_is_known_not_to_exist_is_vetoed(vetoed, line, where):
    assert vetoed(line) == where


@pytest.mark.parametrize(
    "line",
    [
        "thing.anything().at().all();",
        "half.inherited();",
        "name.substring(name.length() - 1, (int) 2L);",
        "String.join(name, name.split(name));",
        "name.concat(name.isEmpty() ? name : 1 + name);",
        "check(thing);",
        "Base.Kind kind = Base.Kind.valueOf(Base.class.getName());",
        "int fresh = sizes.length, other = fresh + Base.MOST;",
        "names.sort((a, b) -> a.length() - b.length());",
        "names.stream().map(String::trim).map(x -> x.length()).findFirst().get().intValue();",
        "Objects.requireNonNull(base).copy();",
        "Arrays.asList(name.split(name)).get(0).trim();",
        "names.stream().map(x -> x.isEmpty() ? base : thing).forEach(y -> y.anything());",
        "names.stream().map(x -> { return base; }).forEach(y -> y.copy());",
        "names.stream().map(Thing::new).forEach(y -> y.anything());",
        "Optional.of(thing).orElse(null).anything();",
        "base.getClass().cast(thing).copy();",
        "Collections.<String>emptyList().size();",
        "java.nio.file.Path path = java.nio.file.Path.of(name);",
        "Duration lacksOnlyItsImport = Duration.ZERO;",
        "if (thing instanceof Base b && b.copy() != null) {",
        "(name.isEmpty() ? names : thing).anything();",
        "(name + 1).trim();",
        "outer: for (int i = 0; i < 3; i++) continue outer;",
        "case NEW -> run();",
        "try (var in = thing.open()) {",
        "try { name.trim(); } catch (IllegalStateException | IllegalArgumentException e) {",
        "Map.Entry<String, ? extends Base>[] entries = new Map.Entry[1];",
        "record Pair(int left, int right) {",
    ],
)
def test_what_may_exist_is_not(vetoed, line):
    assert vetoed(line) is None


def test_no_name_is_missing_where_something_unknown_could_supply_it(vetoed):
    assert vetoed("nothing(nobody);", "import static missing.Checks.*;\n") is None
    assert vetoed("new Nonesuch();", "import missing.*;\n") is None


def test_a_syntax_error_elsewhere_spares_only_the_names_that_it_may_declare(vetoed):
    for members in ("    int broken = ;\n", "    int broken;\n    void half() {\n        name.(;\n    }\n"):
        assert vetoed("nothing();", members=members) == "nothing ("
        assert vetoed("broken++;", members=members) is None


def test_a_partial_name_is_vetoed_as_soon_as_no_member_starts_so(project):
    observer, _ = project().observer(typing("$0"))
    assert not observer.vetoes(("name", "."), "subs", is_partial=True)
    assert observer.vetoes(("name", "."), "subt", is_partial=True)


def test_a_chain_that_began_on_earlier_lines_has_its_type(project):
    observer, _ = project().observer(typing("new StringBuilder()\n.append(name)\n$0"))
    assert observer.vetoes((".",), "trim") and not observer.vetoes((".",), "reverse")


def test_a_result_of_the_wrong_type_is_vetoed(project):
    observer, _ = project().observer(typing("$0").replace("void run", "int run"))
    assert observer.vetoes(("return", "name"), ";")
    assert not observer.vetoes(("return", "name", ".", "length", "(", ")"), ";")
