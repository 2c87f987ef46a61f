"""Hints in real files, through the shipped models and javac."""

import re
import textwrap

import pytest

from limner.engine.budget import Budget
from limner.engine.generate.generator import Generator, HintError
from limner.engine.java.syntax import JavaFile
from limner.engine.java.text import apply_edits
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
def test_the_first_snippet(code, signature, body, expected):
    pattern = re.escape(expected).replace(r"\(trim\|strip\)", "(trim|strip)")
    assert re.match(pattern, code(signature, body)[0])


@pytest.mark.parametrize(
    ("signature", "body", "members"),
    [
        ("@Override public String toString()", READ, "Path file;"),
        ("void f(Path file)", f"Runnable later = () -> {{\n{READ}\n}};", ""),
        ("String f(Path file)", READ, "String caller() { return f(null); }"),
        ("static", READ, "static Path file;"),
    ],
    ids=["override", "lambda", "called", "initialiser"],
)
def test_exceptions_are_wrapped_where_they_cannot_be_declared(code, signature, body, members):
    snippet = code(signature, body, members)[0]
    assert "Files.readString(file" in snippet
    assert snippet.endswith("catch (IOException e) { throw new UncheckedIOException(e); }")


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


def test_an_exception_that_is_caught_already_is_left_alone(offer):
    text = f"class A {{ void f(java.nio.file.Path p) {{ try {{\n{READ}\n}} catch (Exception e) {{}} }} }}"
    result = offer(text)[0].edits
    assert "readString" in result and "IOException" not in result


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


def test_titles_show_the_calls_and_differ(offer):
    titles = [
        found.title for found in offer("class A { void f(java.nio.file.Path p) {\n/// read all lines of the file\n} }")
    ]
    assert "Files.readAllLines" in titles[0] and len(set(titles)) == len(titles) > 1
