import pytest

from limner.engine.comment.declarations import describe, members
from limner.engine.comment.facts.body import Body
from limner.engine.comment.facts.reading import facts_of
from limner.engine.comment.tags.collect import tags_of
from limner.engine.java.syntax import JavaFile


@pytest.fixture
def tags(empty_project):
    def of(member, summary=""):
        file = JavaFile(f"import java.io.*; import java.util.*; class ObjectPool {{ {member} }}")
        assert not file.root.has_error
        node, owner = list(members(file))[1]
        body = Body(node, describe(file, node, owner), empty_project[0].resolver(file))
        found = tags_of(body, facts_of(body), summary)
        return {f"{tag.kind} {tag.name}".strip(): tag.text for tag in found}

    return of


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ("<K, V extends K> V f(K key, final @A(1) int[] a, String... rest) {}", "<K> <V> key a rest return"),
        ("<@A T> void f(ObjectPool this, int table[], @A final T... more) {}", "<T> table more"),
        ("ObjectPool(int size) throws IOException, java.sql.SQLException {}", "size IOException java.sql.SQLException"),
        ("record Pair<A>(A left, int... right) {}", "<A> left right"),
        ("interface Source<T> {}", "<T>"),
        ("Void f() { return null; }", "return"),
    ],
)
def test_every_tag_is_there_in_order(tags, member, expected):
    found = tags(member)
    assert [key.split()[-1] for key in found] == expected.split()
    assert all(len(text.split()) > 1 for text in found.values())


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ("void setMaxAge(int n) {}", "the new maximum age"),
        ("void add(Element el) {}", "the element to add"),
        ("void f(Path p) {}", "the path"),
        ("void f(OutputStream out) {}", "the output stream"),
        ("void f(CacheManager mgr) {}", "the cache manager"),
        ("void f(File f1, File f2) {}", "the first file"),
        ("void f(BSFManager m) {}", "the BSF manager"),
        ("void f(JPanel p) {}", "the panel"),
        ("void f(int numThreads) {}", "the number of threads"),
        ("ObjectPool(Sender decorate) { this.decoratedSender = decorate; }", "the decorated sender"),
        ("void f(boolean skipBlankLines) {}", "whether to skip blank lines"),
        ("void f(List<Path> list) {}", "the list of `Path` elements"),
        ("void f(@Nullable String baseUri) {}", "the base URI; may be `null`"),
        ("void f(String name) { this.name = Objects.requireNonNull(name); }", "the name; must not be `null`"),
        ("void f(String name) { if (name == null || name.isEmpty()) throw new E(); }", "the name; must not be `null`"),
        ("void f(String name) { if (name == null && strict) throw new E(); }", "the name"),
        ("void f(String name) { if (strict) Objects.requireNonNull(name); }", "the name"),
        ("void f(int größe) {}", "the größe"),
    ],
)
def test_parameters(tags, member, expected):
    assert next(iter(tags(member).values())) == expected


@pytest.mark.parametrize(
    ("overload", "expected"),
    [
        ("/** @param key The name to look up, or null. */ void f(String key, int n) {}", "the name to look up"),
        (
            "/// @param key the name to\n///     look up\n/// @param n more\nvoid f(String key, int n) {}",
            "the name to look up",
        ),
        ("/** @param key the number to look up */ void f(int key) {}", "the key"),
        ("/** @param key the name to remove */ void g(String key) {}", "the key"),
        ("/** @param key the name of the fallback */ void f(String key, T fallback) {}", "the key"),
        ("/** @param key a name of at most 8 letters */ void f(String key, int n) {}", "the key"),
        ("/** @param key a name or null */ void f(String key, int n) {}", "the key"),
    ],
)
def test_an_overload_lends_what_its_author_wrote_of_the_same_parameter(tags, overload, expected):
    assert tags(f"void f(String key) {{}}\n{overload}")["param key"] == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("n < 0", "`n` is negative"),
        ("0 >= n", "`n` is not positive"),
        ("!(n >= 1)", "`n` is less than `1`"),
        ("s == null || s.isEmpty()", "`s` is `null` or empty"),
        ("!(s != null && n > 0)", "`s` is `null` or `n` is not positive"),
        ("n > 9 && (a || b)", "`n` is greater than `9` and (`a` is `true` or `b` is `true`)"),
        ("n >= items.length", "`n` is at least the length of `items`"),
        ("items.length == 0", "`items` is empty"),
        ("0 < items.size()", "`items` is not empty"),
        ("!Files.exists(path)", "`path` does not exist"),
        ("!names.contains(s)", "`names` does not contain `s`"),
        ("!(o instanceof Integer)", "`o` is not an `Integer`"),
        ("!started", "this pool is not started"),
        ("isClosed()", "this pool is closed"),
        ("!check(s, n)", "`check(s, n)` is `false`"),
        ("c == '`'", "`c` is `'\\140'`"),
    ],
)
def test_conditions_in_words(tags, condition, expected):
    assert tags(f"void f() {{ if ({condition}) throw new Oops(); }}") == {"throws Oops": f"if {expected}"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("throw new Oops();", "always"),
        ("if (ok) { run(); } else { throw new Oops(); }", "if `ok` is `false`"),
        ("if (n > 0) return; throw new Oops();", "if `n` is not positive"),
        ("if (a) { if (n == 0) throw new Oops(); }", "if `a` is `true` and `n` is zero"),
        ("if (a) throw new Oops(); if (n < 0) throw new Oops();", "if `a` is `true`, or if `n` is negative"),
        ("var v = map.get(key); if (v == null) throw new Oops();", "if `map.get(key)` is `null`"),
        ("var v = a; v = b; if (v == null) throw new Oops();", "if the operation fails"),
        ("for (var x : xs) if (x == null) throw new Oops();", "if an element of `xs` is `null`"),
        ("if (a) { if (n < 0) return; throw new Oops(); }", "if `a` is `true` and `n` is not negative"),
        ("if (a) { var oops = new Oops(); log(oops); throw oops; }", "if `a` is `true`"),
        ("if (a) throw new Error(); throw new Oops();", "in every other case"),
        ("try { run(); } catch (IOException e) { throw new Oops(e); }", "if an `IOException` occurs"),
        ("switch (n) { case 1 -> run(); default -> throw new Oops(); }", "if `n` is none of the expected values"),
        ("switch (n) { case 1: case 2: throw new Oops(); }", "if `n` is `1` or `2`"),
        ("for (var x : xs) if (x.ok()) return; throw new Oops();", "if the operation fails"),
        ("run(() -> { throw new Oops(); });", None),
        ("new Thread() { public void run() { throw new Oops(); } };", None),
        ("try { throw new Oops(); } catch (Exception e) { log(e); }", None),
    ],
)
def test_when_an_exception_is_thrown(tags, body, expected):
    assert tags(f"void f() {{ {body} }}").get("throws Oops") == expected


def test_a_catch_clause_stops_only_its_own_exceptions(tags):
    body = "try { if (a) throw new EOFException(); if (b) throw new IllegalStateException(); } catch (IOException e) {}"
    assert tags(f"void f() {{ {body} }}") == {"throws IllegalStateException": "if `b` is `true`"}


def test_declared_exceptions_and_checking_calls(tags):
    found = tags("void f() throws java.io.IOException { Objects.requireNonNull(in); checkArgument(n > 0); }")
    assert found == {
        "throws java.io.IOException": "if an I/O error occurs",
        "throws NullPointerException": "if `in` is `null`",
        "throws IllegalArgumentException": "if `n` is not positive",
    }


@pytest.mark.parametrize(
    ("member", "expected"),
    [
        ("String getName() { return name; }", "the name"),
        ("String getName() { if (n < 0) return null; return name; }", "the name, or `null` if `n` is negative"),
        ("String getName() { return known ? name : null; }", "the name, or `null` if this pool is not known"),
        ("String getName() { while (more()) if (ok()) return name; return null; }", "the name; may be `null`"),
        ("@Nullable String getName();", "the name; may be `null`"),
        (
            "String getName(Map<Long, String> names) { return names.get(1L); }",
            "the value for `1L` in the given names; may be `null`",
        ),
        ("String getName(List<String> names) { return names.get(1); }", "the element of the given names at `1`"),
        ("String getName() { return found.orElse(null); }", "the name; may be `null`"),
        ("String getName() { return name; } @Nullable String name;", "the name; may be `null`"),
        ("String getName() { String s = null; if (a) s = b; return s; }", "the name; may be `null`"),
        ("String getName() { run(() -> { return null; }); return name; }", "the name"),
        ("ObjectPool size(int n) { return this; }", "this pool, for chaining"),
        ("List<Path> list() { return new ArrayList<>(paths); }", "a new `ArrayList`"),
        ("boolean isFull() { return size >= capacity; }", "`true` if the size is at least the capacity"),
        ("boolean drain() { while (more()) size--; return size == 0; }", "`true` if the size is zero afterwards"),
        ("boolean isClosed() { return closed; }", "`true` if this pool is closed"),
        (
            "int indexOf(T t) { if (t == null) return -1; return f(t); }",
            "the index, or `-1` if the given value is `null`",
        ),
        ("int compareTo(T t) { return t == null ? -1 : f(t); }", "the result of the comparison"),
        ("boolean contains(Path path);", "`true` if this pool contains the given path"),
        ("boolean hasKey(String s);", "`true` if this pool has the given key"),
        ("boolean isPartOf(Group group);", "`true` if this pool is part of the given group"),
        ("boolean isValid(Path path);", "`true` if the given path is valid"),
        ("String getName(@Nullable String name) { return name; }", "the given name as it is; may be `null`"),
        ("boolean accepts(Path path) { return true; }", "always `true`"),
    ],
)
def test_results(tags, member, expected):
    assert tags(member)["return"] == expected


def test_the_summary_names_the_result(tags):
    assert tags("int f() { return n; }", "Gets the number of idle objects, if any")["return"] == (
        "the number of idle objects"
    )


def test_deep_nesting_gives_a_plain_tag(tags):
    condition = "(" * 3000 + "a" + ")" * 3000 + " || b" * 3000
    assert tags(f"void f() {{ if ({condition}) throw new IOException(); }}") == {
        "throws IOException": "if an I/O error occurs"
    }
