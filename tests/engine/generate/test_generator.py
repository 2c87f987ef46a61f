"""Hints in real files, through the shipped models and javac."""

import re
import textwrap

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.cookbook.steps import recipe_step
from limner.engine.generate.generator import Generator, HintError
from limner.engine.generate.hint.comment import hint_at
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
from limner.engine.java.types import STRING
from limner.engine.workspace import Workspace
from tests.support import write_files

READ = "/// load the contents of the file as a string"
SHOP = {
    "shop/Customer.java": """package shop; public class Customer {
        public String displayName() { return ""; } public void sendWelcomeMail(String subject) {} }""",
    "shop/Customers.java": """package shop; public interface Customers {
        Customer findByEmail(String email); Customer findByPhone(String phone); }""",
    "shop/Taxes.java": """package shop; public class Taxes {
        public Taxes(java.util.Locale region) {} public static long netPrice(long gross) { return gross; }
        public double importDuty(long price) { return 0; } }""",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("workspace"), SHOP)


@pytest.fixture(scope="module")
def generator(root, jdk, compiler):
    workspace = Workspace([root], jdk)
    workspace.load()
    made = Generator(workspace, compiler)
    made.load(Budget(), lambda *_: None)
    return made


@pytest.fixture
def offer(generator, root):
    def suggestions(text, without=()):
        generator.without = without
        found = generator.suggest(JavaFile(text, root / "A.java"), text.index("/// "), Budget(60), True).suggestions
        return [each._replace(edits=apply_edits(text, each.edits)) for each in found]

    return suggestions


@pytest.fixture
def code(offer):
    """The snippets for a hint in a method, each on one line."""

    def snippets(signature, body, members="", without=()):
        head = "import java.io.*; import java.nio.file.*; import java.util.*; import shop.*;"
        text = f"{head}\nclass A {{\n    {members}\n    {signature} {{\n        {body}\n    }}\n}}\n"
        return [" ".join(found.code.split()) for found in offer(text, without)]

    return snippets


def test_the_whole_buffer(offer):
    before = f"""\
        package demo;

        import java.nio.file.Path;

        class A {{
          String load(Path config) {{
            {READ}
          }}
        }}
        """
    after = """\
        package demo;

        import java.io.IOException;
        import java.nio.charset.StandardCharsets;
        import java.nio.file.Files;
        import java.nio.file.Path;

        class A {
          String load(Path config) throws IOException {
            return Files.readString(config, StandardCharsets.UTF_8);
          }
        }
        """
    assert offer(textwrap.dedent(before))[0].edits == textwrap.dedent(after)


def test_tabs_and_crlf_are_kept(offer):
    text = "class A {\r\n\tString f(String name) {\r\n\t\t/// call:readLine type:FileReader\r\n\t}\r\n}\r\n"
    result = offer(text)[0].edits
    assert "\t\ttry (BufferedReader reader = new BufferedReader(new FileReader(name" in result
    assert "{\r\n\t\t\treturn reader.readLine();\r\n\t\t}\r\n\t}" in result


@pytest.mark.parametrize(
    ("signature", "body", "expected"),
    [
        ("List<Integer> f(List<Integer> xs)", "/// shuffle the list in place", "Collections.shuffle(xs); return xs;"),
        ("void f(Path to, Path from)", "/// copy the file", "Files.copy(from, to);"),
        ("boolean f(String fileName)", "/// check whether the file exists", "return Files.exists(Path.of(fileName));"),
        ("String f(Set<String> tags)", r'/// join the tags with "\"; "', r'return String.join("\"; ", tags);'),
        ("String f(String s)", '/// replace "a" with "b"', 'return s.replace("a", "b");'),
        (
            "java.math.BigDecimal f(java.math.BigDecimal b, java.math.BigDecimal c)",
            "/// subtract b from c",
            "return c.subtract(b);",
        ),
        (
            "boolean f(Set<String> few, Set<String> many)",
            "/// many contains all of few",
            "return many.containsAll(few);",
        ),
        (
            "java.time.LocalDate f(Date day)",
            "/// convert to a local date",
            "return Instant.ofEpochMilli(day.getTime()).atZone(ZoneId.systemDefault()).toLocalDate();",
        ),
        (
            "long f(String[] words)",
            "/// count the non-empty strings",
            "return Arrays.stream(words).filter(",
        ),
        ("String f(String s)", '/// left pad to 8 with the character "x"', 'return "x".repeat('),
        ("String f(String s)", "/// repeat the string 3 times", "return s.repeat(3);"),
        ("int f(String s)", "/// trim the string\nreturn trimmed.length();", r"String trimmed = s.(trim|strip)();"),
        ("int f(String s)", "String out;\n/// trim the string\nreturn out.length();", r"out = s.(trim|strip)();"),
        (
            "Object f(int k)",
            "return switch (k) { case 1 -> {\n/// random uuid\n} default -> 0; };",
            "yield UUID.randomUUID()",
        ),
        (
            "String f(String s)",
            "/// convert it to uppercase, then reverse the string",
            "return new StringBuilder(s.toUpperCase(Locale.ROOT)).reverse()",
        ),
    ],
)
def test_the_first_snippet_from_recipes_and_sketches(code, signature, body, expected):
    pattern = re.escape(expected).replace(r"\(trim\|strip\)", "(trim|strip)")
    assert re.match(pattern, code(signature, body, without=["compose"])[0])


@pytest.mark.parametrize(
    "body",
    ["names.stream().map(name -> {\n%s\n}).count();", "Optional.of(names.get(0)).map(name -> {\n%s\n}).isPresent();"],
)
def test_a_lambda_whose_result_is_inferred_returns_the_value(code, body):
    snippets = code("void f(List<String> names)", body % "/// convert the name to uppercase")
    assert snippets[0] == "return name.toUpperCase(Locale.ROOT);"


def test_a_signature_that_lacks_its_imports_gets_them(offer):
    result = offer("class A { List<String> f(Path file) {\n/// list the lines in a file\n} }")[0].edits
    assert "return Files.readAllLines(file" in result
    assert "import java.nio.file.Path;\nimport java.util.List;\n" in result


def test_a_constructor_assigns_its_blank_final_field(code):
    members = "final String content; final String title = null;"
    assert code("A(Path file)", READ, members)[0].startswith("content = Files.readString(file")


def test_a_hint_at_the_margin_gets_the_indent_of_its_block(offer):
    text = "class A {\n  String f(String s) {\n/// repeat the string 3 times\n  }\n}\n"
    assert "{\n    return s.repeat(3);\n  }" in offer(text)[0].edits


def test_names_in_use_are_avoided_and_a_clashing_class_is_qualified(offer):
    text = "import java.awt.List;\nclass A { void f(java.io.File p) {\n/// read all lines of a file\nint lines; } }"
    assert re.match(r"java\.util\.List<String> (?!lines )\w+ = Files\.readAllLines\(p", offer(text)[0].code)


def test_a_missing_value_is_a_marked_local(code):
    assert re.match(r"Path (\w+) = null; // TODO: supply this value .*Files\.readString\(\1", code("void f()", READ)[0])


@pytest.mark.parametrize("returns", ["Thread", "Unresolved"])
def test_a_result_of_another_type_is_left_to_the_user_only_for_labels(code, returns):
    assert code(f"{returns} f(Path file)", READ) == []
    snippet = code(f"{returns} f(Path file)", "/// call:readString")[0]
    assert "Files.readString(file" in snippet and snippet.endswith("// TODO: return the result return null;")


@pytest.mark.parametrize(
    ("signature", "hint", "expected"),
    [
        ("Customer f(Customers all, String email)", "find the customer by email", "return all.findByEmail(email);"),
        (
            "String f(Customers all, String phone)",
            "display name of the customer with this phone",
            "return all.findByPhone(phone).displayName();",
        ),
        ("void f(Customer who)", 'send a welcome mail "Hi"', 'who.sendWelcomeMail("Hi");'),
        ("long f(long amount)", "compute the net price", "return Taxes.netPrice(amount);"),
        ("double f(Locale locale, long price)", "import duty", "return new Taxes(locale).importDuty(price);"),
        ("long f(long amount)", "call:netPrice", "return Taxes.netPrice(amount);"),
    ],
)
def test_the_workspaces_own_api(code, signature, hint, expected):
    assert code(signature, f"/// {hint}")[0] == expected


def test_the_ged_answers_alone(code):
    snippets = code("String f(File file)", "/// call:readLine type:FileReader", without=("cookbook", "api"))
    assert (
        "try (BufferedReader reader = new BufferedReader(new FileReader(file, StandardCharsets.UTF_8)))" in snippets[0]
    )


@pytest.mark.parametrize("hint", ["CALL: ReadLine TYPE: filereader.", "call:readLine() type:java.io.FileReader"])
def test_spellings_of_a_label_give_one_result(code, hint):
    assert code("String f(File file)", f"/// {hint}") == code(
        "String f(File file)", "/// call:readLine type:FileReader"
    )


def test_a_typo_gives_the_same_result(code):
    assert (
        code("String f(String s)", "/// revrese the strnig")[0]
        == code("String f(String s)", "/// reverse the string")[0]
    )


@pytest.mark.parametrize("hint", ["frobnicate the quuxish zorblax", "ask Legal about this", "!!!"])
def test_a_hint_that_matches_nothing_gets_nothing(code, hint):
    assert code("void f(Path file)", f"/// {hint}") == []


@pytest.mark.parametrize("hint", ["check the file", "is the directory empty", "open the file", "file size"])
def test_nothing_is_deleted_or_overwritten_unasked(code, hint):
    snippets = code("void f(Path file, String text)", f"/// {hint}")
    assert snippets and not re.search(r"delete|write|Output|Writer|move", " ".join(snippets))


def test_an_unknown_label_names_the_nearest(code):
    with pytest.raises(HintError, match="call:redLine is not a known label; the nearest are readLine"):
        code("void f()", "/// call:redLine")


def test_titles_show_the_code(offer):
    [first, *_] = offer("class A { String f(String s) {\n/// repeat the string 3 times\n} }")
    assert first.title == "return s.repeat(3);"


@pytest.mark.parametrize(
    ("signature", "body", "members", "expected"),
    [
        (
            "void f(int[] ages)",
            "for (int age : ages)\n            /// print the age",
            "",
            r"System.out.println\(age\);",
        ),
        ("static", "/// get the current time in milliseconds", "static final long START;", r"START = System"),
        ("void f(String code)", "/// convert the code to lower case\ncode.length();", "", r"code = code.toLowerCase"),
        ("void f(List<String> towns)", "/// shuffle the towns\ntowns.size();", "", r"Collections.shuffle\(towns"),
        ("String f(String key)", '/// in the key, replace "." with "/"', "", r'return key.replace\("\.", "/"\);'),
        ("String f(String word)", "/// make it lower case", "", r"return word.toLowerCase\([\w.]*\);"),
        ("void f(List<? extends String> ids)", "/// order the ids by length", "", r"ids.sort.*String::length"),
        (
            "String f()",
            '/// join the tags with ";"',
            "List<String> tags() { return null; }",
            r'.*join\(";", tags\(\)\)',
        ),
        ("int f(String πρώτο, String δεύτερο)", "/// length of δεύτερο", "", r"return δεύτερο.length\(\);"),
        ("void f(long size)", '/// print "All done"', "", r'System.out.println\("All done"\);'),
        ("String f(java.time.LocalDate day)", "/// format the day as dd.MM.yyyy", "", r'.*ofPattern\("dd\.MM\.yyyy"'),
    ],
)
def test_the_code_does_what_the_hint_says_where_it_stands(code, signature, body, members, expected):
    assert re.match(expected, code(signature, body, members)[0])


def test_a_compact_constructor_changes_its_component(offer):
    assert offer("record A(String code) { A {\n/// convert the code to upper case\n} }")[0].code.startswith("code = ")


def test_unrelated_variables_change_nothing(code):
    hint = "/// reverse the towns"
    crowded = f"long low = 1, high = 2;\n{hint}\nSystem.out.println(low + high);"
    signature = "void f(List<String> towns, int a1, int a2, int a3, double a4, boolean a5, char a6)"
    assert code(signature, crowded)[0] == code("void f(List<String> towns)", hint)[0] == "Collections.reverse(towns);"


@pytest.mark.parametrize(
    ("signature", "hint", "unwanted"),
    [
        ("void f(Path file)", "check the size of the file, never delete it", "delete"),
        ("String f(String code)", 'pad to 8 with "0"', r"String\(8\)"),
        ("void f(Path folder)", "delete the stale files in the folder", "delete"),
        ("void f(Path folder)", 'delete the folder but keep "notes"', "reverseOrder"),
        ("List<String> f(List<String> ids)", 'the ids that do not end with "x"', r"-> \w+\.endsWith"),
        ("String f(String s)", "repeat the string 3 times and cut it after 40 glyphs", r"repeat\(3\);"),
        ("String f(Customer who)", 'format as "name (town)"', r"format\(.*town"),
        ("void f(int stock)", "complain if the stock is negative", "signum"),
        ("Customer findByEmail(String email)", "find by email", "return findByEmail"),
    ],
)
def test_code_that_passes_over_a_part_of_the_hint_is_not_offered(code, signature, hint, unwanted):
    assert not re.search(unwanted, " ".join(code(signature, f"/// {hint}")))


def test_a_recipe_is_a_step_that_evaluates_what_it_is_given_once(generator, root):
    file = JavaFile(text := "class A { void f(String a, String b) {\n/// x\n} }", root / "A.java")
    request = generator.request_for(file, hint_at(file, text.index("///"), invoked=True))

    def step(clause, given):
        return recipe_step(request, clause, (given, STRING), STRING, Budget())[0]

    assert step("repeat it 3 times", "a + b")[:3] == ("", "(a + b).repeat(3)", STRING)
    statements, value, *_ = step("capitalize the first letter", "a.strip()")
    assert (
        statements == "java.lang.String text = a.strip();" and "a.strip" not in value and "text.substring(1)" in value
    )


@pytest.mark.parametrize(
    "hint", ["do not delete the folder", "delete the files in the folder older than 3 fortnights", "tidy up the folder"]
)
def test_no_source_passes_over_a_prohibition_or_the_verb(code, hint):
    assert code("void f(Path folder)", f"/// {hint}") == []


def test_no_recipe_does_what_the_hint_wants_undone(code):
    assert code("String f(byte[] data)", "/// undo the md5 hash of the data") == []


def test_no_recipe_drops_the_first_of_two_steps(code):
    found = code("String f(String name)", "/// trim the name, then url encode it")
    assert found and all("name.trim()" in each for each in found)


def test_a_record_keeps_the_copy_that_its_compact_constructor_makes(offer):
    text = "record A(java.util.List<String> cast) {\n    A {\n        /// unmodifiable copy of the cast\n    }\n}\n"
    assert offer(text)[0].code == "cast = List.copyOf(cast);"
