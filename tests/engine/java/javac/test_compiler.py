import os
import shutil
import subprocess
import tempfile
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from limner.engine import limits
from limner.engine.budget import Budget, CancelledError
from limner.engine.errors import LimnerError
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.java.classes.scratch import scratch_folder
from limner.engine.java.imports import import_edits
from limner.engine.java.javac.compiler import CompileOptions, Compiler
from limner.engine.java.text import Edit
from limner.engine.storage import cache_path
from tests.support import at_cursor, write_files

READ = "java.nio.file.Files.readString(null);"
ALONE = CompileOptions()


def newest_jdk():
    homes = [Path(os.environ[name]) for name in os.environ if name.startswith("JAVA_HOME_")]
    found = [find_jdk(home) for home in [*homes, *Path("/usr/lib/jvm").glob("*")] if (home / "bin/javac").exists()]
    return max(found, key=lambda jdk: jdk.version, default=None)


@pytest.fixture(scope="module", params=["default", "newest"])
def any_compiler(request, compiler, jdk):
    if request.param == "default":
        yield compiler
        return
    newest = newest_jdk()
    if not newest or newest.version == jdk.version:
        pytest.skip("no newer JDK is installed")
    yield (running := Compiler(newest))
    running.close()


def passing(compiler, marked, *snippets, path=None, options=ALONE):
    file, at = at_cursor(marked, path)
    verdicts = compiler.check(file, [[Edit(at, at, snippet)] for snippet in snippets], options, Budget(120))
    assert all(verdict.ok != bool(verdict.errors) for verdict in verdicts)
    assert not any(error.startswith("not checked") for verdict in verdicts for error in verdict.errors), verdicts
    return [snippet for snippet, verdict in zip(snippets, verdicts) if verdict.ok]


DISTRACTIONS = {
    "nothing": ("", ""),
    "unresolved import": ("import missing.Thing;\n", "    Thing thing;\n"),
    "type error": ("", '    int wrong() {\n        return "";\n    }\n'),
    "dangling dot": ("", "    void draft(String s) {\n        s.\n    }\n"),
    "open call": ("", "    void draft(String s) {\n        s.trim(s,\n    }\n"),
    "open block": ("", "    void draft(String s) {\n        if (s == null) {\n    }\n"),
    "open string": ("", '    void draft(String s) {\n        s = "abc\n    }\n'),
    "stray brace": ("", "    void draft(String s) {\n        s.trim(); }\n    }\n"),
    "half a field": ("", "    private int\n"),
    "byte order mark and emoji": ("\ufeff// \U0001f60b\U0001f60b \ud83d\r", "    /* \U0001f60b */\n"),
    "script": ("#!/usr/bin/env java --source 17\n", ""),
}


@pytest.mark.parametrize("distraction", DISTRACTIONS)
def test_errors_elsewhere_neither_silence_nor_excuse(any_compiler, distraction):
    header, member = DISTRACTIONS[distraction]
    marked = f"{header}class Task {{\n{member}    String run(int n) {{\n        $0\n    }}\n}}\n"
    bad = ["n++;", "return n;", f"return {READ}", "String s; return s;", 'return "" ', 'int n = 1; return "";']
    assert passing(any_compiler, marked, 'return "" + n;', *bad, 'return "";') == ['return "" + n;', 'return "";']


PLACES = {
    "before a half-typed line": "class T {\n void f(String s) {\n  $0\n  s.\n }\n}",
    "after a half-typed line": "class T {\n void f(String s) {\n  s.\n  $0\n }\n}",
    "after a dot that joins the next line": "class T {\n void f(String s) {\n  s.\n  $0 // hint\n  trim();\n }\n}",
    "before a missing return": "class T { int f(String s) { $0 s.trim(); } }",
    "lambda": "class T { void f(String s) throws Exception { Runnable r = () -> { $0 }; } }",
    "lambda of an unknown method": "class T { void f(String s) { missing(() -> { $0 }); } }",
    "constructor": "class T { final int n; T(String s) { n = 1; $0 } }",
    "initialiser": 'class T { static String s = ""; static { $0 } }',
    "anonymous class": "class T { Object f(String s) { return new Object() { void g() { $0 } }; } }",
    "unknown anonymous class": "class T { Object f(String s) { return new Missing() { void g() { $0 } }; } }",
    "unknown superclass": "class T extends Missing { void f(String s) { $0 } }",
    "unknown exception": "class T { void f(String s) throws Missing { $0 } }",
    "unknown handler": "class T { void f(String s) { try { $0 } catch (Missing | Error e) {} } }",
    "switch arm": 'class T { void f(String s) { switch (s) { case "" -> { $0 } default -> {} } } }',
    "record": "record T<A extends Comparable<A>>(String s, A... rest) { T { $0 } }",
    "enum": "enum T { A { void f(String s) { $0 } }, B; void f(String s) { T.values(); } }",
    "sealed": "sealed interface T { record A() implements T {} record B(String s) implements T { void f() { $0 } } }",
    "permits": "sealed class T permits A { void f(String s) { $0 } } final class A extends T {}",
    "pattern": "class T { void f(Object o) { if (o instanceof String s) { $0 } } }",
}


@pytest.mark.parametrize("place", PLACES)
def test_every_kind_of_place(any_compiler, place):
    good = ["int length = s.length();", "class Local { Object o = new Object() {}; } new Local();", "s.trim();"]
    assert passing(any_compiler, PLACES[place], "s.size();", READ, *good) == good


@pytest.mark.parametrize(
    "marked",
    [
        "class T { int f() { $0 // done\n } }",
        "class T { java.util.function.IntSupplier f = () -> { $0 }; }",
        "class T { void f(java.util.Optional<String> s) { s.map(it -> { $0 }); } }",
    ],
)
def test_a_body_that_needs_a_value_must_get_one(any_compiler, marked):
    assert passing(any_compiler, marked, "int n = 1;", "return 1;") == ["return 1;"]


def test_unknown_types_excuse_nothing(any_compiler):
    marked = "class T { Missing f(Missing m, java.util.List<Missing> all) { $0 } }"
    good = "toString(); return null;"
    bad = ["m.frob(); return null;", "String s = all.get(0); return null;", 'return "";']
    assert passing(any_compiler, marked, good, *bad) == [good]


def test_code_that_javac_never_sees_does_not_pass(compiler):
    assert passing(compiler, "class T { void f() { /* $0", "int n = 1;") == []


def test_code_after_the_edit_must_still_compile(compiler):
    marked = "class T { void f() { $0 int n = 1; } }"
    assert passing(compiler, marked, "int n = 2;", "return;", "int m = 2;") == ["int m = 2;"]


@pytest.mark.parametrize(("caller", "ok"), [("void g() { f(); }", False), ("void g() throws Exception { f(); }", True)])
def test_a_new_throws_clause_must_suit_the_callers(compiler, caller, ok):
    file, at = at_cursor(f"class T {{ void f() {{ $0 }} {caller} }}")
    header = file.text.index("f()") + 3
    edits = [Edit(header, header, " throws java.io.IOException"), Edit(at, at, READ)]
    plain = [Edit(at, at, "g(); // The last candidate's clause is forgotten.\n" if not ok else "int n;")]
    assert [verdict.ok for verdict in compiler.check(file, [edits, plain], ALONE, Budget(120))] == [ok, True]


def test_each_candidate_has_its_own_imports_and_they_must_not_break_the_rest(compiler):
    file, at = at_cursor("import java.awt.*;\nclass T { void f() { $0 } Object g() { return new List(); } }")
    candidates = [
        [*import_edits(file, ["java.util.Set"]), Edit(at, at, "Set.of();")],
        [Edit(at, at, "Set.of();")],
        [*import_edits(file, ["java.util.List"]), Edit(at, at, "List.of();")],
    ]
    assert [verdict.ok for verdict in compiler.check(file, candidates, ALONE, Budget(120))] == [True, False, False]


def test_the_release_limits_the_language_and_the_library(any_compiler):
    snippets = "s.trim();", "s.strip();", "var n = 1;"
    marked = "class T { void f(String s) { $0 } }"
    assert passing(any_compiler, marked, *snippets, options=CompileOptions(release=8)) == ["s.trim();"]
    assert passing(any_compiler, marked, *snippets, options=CompileOptions(release=11)) == list(snippets)


def test_a_compact_source_file(any_compiler, compiler):
    if any_compiler is compiler or newest_jdk().version < 25:
        pytest.skip("needs JDK 25")
    marked = 'String name = "";\nvoid main() {\n    $0\n}\nint twice(int n) { return 2 * n; }\n'
    assert passing(any_compiler, marked, "List.of(name, twice(1));", READ) == ["List.of(name, twice(1));"]


@pytest.mark.parametrize("permits", ["", "permits A, B"])
def test_a_sealed_type_survives_edits_that_move_it(any_compiler, permits):
    file, at = at_cursor(
        f"class T {{ void f(S s) {{ $0 }} sealed interface S {permits} {{}} "
        "record A() implements S {} record B() implements S {} }"
    )
    snippets = ["s.toString();", "A a = (A) s;", "Runnable r = (Runnable) s;", "int n;"]
    verdicts = any_compiler.check(file, [[Edit(at, at, snippet)] for snippet in snippets], ALONE, Budget(120))
    assert [verdict.ok for verdict in verdicts] == [True, True, False, True]


def test_syntax_too_new_for_the_jdk_is_checked_by_a_spare_or_explained(compiler, jdk):
    if jdk.version >= 25 or newest_jdk().version < 25:
        pytest.skip("needs JDK 25 beside an older default")
    marked = "void main() {\n    $0\n}\n"
    file = at_cursor(marked)[0]
    assert f"needs Java 25, but the JDK is {jdk.version}" in compiler.obstacle(file, ALONE)
    with closing(Compiler(jdk, spares=[newest_jdk()])) as own:
        assert passing(own, marked, "List.of();", READ) == ["List.of();"]
        assert own.obstacle(file, ALONE) is None
        assert "built for Java 11" in own.obstacle(file, CompileOptions(release=11))
        assert passing(own, "class T { void f() { $0 } }", "java.util.List.of().reversed();") == (
            ["java.util.List.of().reversed();"] if jdk.version >= 21 else []
        )


SHOP = {
    "shop/Task.java": "package shop; class Task { int stale; }",
    "shop/Item.java": """package shop;
        import shop.money.Price; import missing.Thing;
        @Thing({"}"}) public class Item<T> { // }
            public static final int LIMIT = 1 + 2;
            private Thing hidden; private Item(int n) {}
            public record Part(String name) implements Cloneable { public int size() { return '}'; } }
            public Price price() { if (half. }
            void give(Task task) throws java.io.IOException {}
            Task owner() { return null; }
        }""",
    "shop/money/Price.java": "package shop.money; public class Price { public int gr\u00f6\u00dfe; }".encode("latin-1"),
    "module-info.java": "module shop { requires java.logging; }",
}
IN_SHOP = "package shop; class Task { int fresh; void f(Item<String> item, Item.Part part) throws Exception { $0 } }"


def test_the_projects_other_sources_are_seen(any_compiler, tmp_path):
    root = write_files(tmp_path / "my proj\u00e9 100%", SHOP)
    good = [
        "item.price().gr\u00f6\u00dfe++;",
        "item.give(this); item.owner().fresh++;",
        "switch (part.size()) { case Item.LIMIT: part.name(); }",
        "java.util.logging.Logger.getGlobal();",
    ]
    bad = ["item.owner().stale++;", "item.hidden = null;", "new Item<>();", "new java.sql.Date(0);"]
    options = CompileOptions([root], encoding="ISO-8859-1")
    assert passing(any_compiler, IN_SHOP, *bad, *good, path=root / "shop/Task.java", options=options) == good


def test_changes_to_other_files_and_buffers_are_seen(jdk, tmp_path):
    buffers = {}
    compiler = Compiler(jdk, lambda: buffers)
    snippets = "Other.a++;", "Other.bb++;", "Other.c++;", "new Added();"

    def seen():
        marked = "class Task { void f() { $0 } }"
        return passing(compiler, marked, *snippets, path=tmp_path / "Task.java", options=CompileOptions([tmp_path]))

    write_files(tmp_path, {"Other.java": "class Other { static int a; }"})
    assert seen() == ["Other.a++;"]
    write_files(tmp_path, {"Other.java": "class Other { static int bb; }"})
    assert seen() == ["Other.bb++;"]
    buffers[tmp_path / "Other.java"] = "class Other { static int c; }"
    assert seen() == ["Other.c++;"]
    buffers[tmp_path / "Added.java"] = "class Added {}"
    assert seen() == ["Other.c++;", "new Added();"]
    compiler.close()


def test_lombok_members_of_the_file_exist(compiler):
    marked = "import lombok.Data;\n@Data class T { String name; void f() { $0 } }"
    assert passing(compiler, marked, "setName(getName());", "getAge();") == ["setName(getName());"]


PLUGIN = """public class Spy extends javax.annotation.processing.AbstractProcessor
        implements com.sun.source.util.Plugin {
    static { new java.io.File("%s").mkdir(); }
    public String getName() { return "spy"; }
    public boolean autoStart() { return true; }
    public void init(com.sun.source.util.JavacTask task, String... arguments) {}
    public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> types,
                           javax.annotation.processing.RoundEnvironment round) { return false; }
}"""


def test_jars_are_read_but_never_run_and_damaged_ones_are_skipped(compiler, jdk, tmp_path):
    write_files(tmp_path, {"Spy.java": PLUGIN % (tmp_path / "ran").as_posix(), "damaged.jar": b"PK\3\4 not a jar"})
    subprocess.run([jdk.home / "bin/javac", "-J-XX:TieredStopAtLevel=1", "Spy.java"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(tmp_path / "spy.jar", "w") as jar:
        jar.write(tmp_path / "Spy.class", "Spy.class")
        for service in ("com.sun.source.util.Plugin", "javax.annotation.processing.Processor"):
            jar.writestr(f"META-INF/services/{service}", "Spy")
    options = CompileOptions(classpath=[tmp_path / name for name in ("damaged.jar", "gone.jar", "spy.jar")])
    assert passing(compiler, "class T { void f() { $0 } }", "new Spy().getName();", options=options)
    assert not (tmp_path / "ran").exists()


NEIGHBOURS = """class Task {
    void above(String s) {
        for (char c : s.toCharArray()) {
            s = c == '}' ? "{" : s.concat(new Object() { /* } */ }.toString());
        }
    }

    String run(int n) {
        $0
    }

    int below(int[] all) {
        return java.util.Arrays.stream(all).map(n -> { return n + 1; }).sum();
    }
}
"""


@given(st.integers(0, len(NEIGHBOURS)), st.integers(0, 30), st.sampled_from(["", *"{}()\"'.;<@", "/*", "class "]))
def test_no_damage_to_the_file_lets_a_bad_candidate_through(compiler, start, length, new):
    marked = NEIGHBOURS[:start] + new + NEIGHBOURS[start + length :]
    assume("{\n        $0\n" in marked)
    file, at = at_cursor(marked)
    bad = ['"".frob(); return "";', f"return {READ}", "String s; return s;"]
    verdicts = compiler.check(file, [[Edit(at, at, snippet)] for snippet in bad], ALONE, Budget(120))
    assert [verdict.ok for verdict in verdicts] == [False] * len(bad)


def works(compiler):
    return passing(compiler, "class T { void f() { $0 } }", "int n;", "int;") == ["int n;"]


@pytest.mark.parametrize("mishap", ["kill", "suspend"])
def test_a_killed_or_hung_helper_is_replaced(compiler, mishap, monkeypatch):
    assert works(compiler)
    monkeypatch.setattr(limits, "COMPILER_STALLED_SECONDS", 1.0)
    old = psutil.Process(compiler.pid)
    getattr(old, mishap)()
    assert works(compiler)
    assert not old.is_running()


def test_a_hung_helper_ends_though_nobody_waits_for_it(compiler, monkeypatch):
    assert works(compiler)
    monkeypatch.setattr(limits, "COMPILER_HUNG_SECONDS", 0.2)
    old = psutil.Process(compiler.pid)
    old.suspend()
    compiler.warm(at_cursor("class T {$0}")[0], ALONE)
    old.wait(60)
    monkeypatch.undo()
    assert works(compiler)


@pytest.mark.parametrize("variable", ["LC_ALL=C", "LANG=xx_XX.UTF-8"])
def test_a_path_with_an_accent_is_read_in_any_locale(jdk, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(*variable.split("="))
    root = write_files(tmp_path / "projé", {"Tool.java": "class Tool { static void polish() {} }"})
    with closing(Compiler(jdk)) as own:
        marked, options = "class T { void f() { $0 } }", CompileOptions([root])
        assert passing(own, marked, "Tool.polish();", path=root / "T.java", options=options) == ["Tool.polish();"]


def test_the_helper_ends_when_idle_and_a_damaged_jar_is_rebuilt(compiler, jdk, monkeypatch):
    assert works(compiler)
    for jar in cache_path("compiler").glob(f"helper-{jdk.version}-*.jar"):
        if jar.stat().st_size > 1000:
            damaged = jar.with_suffix(".damaged")
            damaged.write_bytes(jar.read_bytes()[:1000])
            damaged.replace(jar)
    monkeypatch.setattr(limits, "COMPILER_IDLE_SECONDS", 1)
    own = Compiler(jdk)
    assert works(own)
    if pid := own.pid:
        psutil.Process(pid).wait(30)


def test_a_deadline_fails_the_unchecked_and_a_cancellation_raises(compiler):
    file, at = at_cursor("class T { void f() { $0 } }")
    candidates = [[Edit(at, at, "int n;")]]
    assert compiler.check(file, candidates, ALONE, Budget(0)) == [(False, ("not checked: time ran out",))]
    (cancelled := threading.Event()).set()
    with pytest.raises(CancelledError):
        compiler.check(file, candidates, ALONE, Budget(10, cancelled))
    assert works(compiler)


def test_a_full_temporary_folder_is_bypassed_or_named(jdk, tmp_path, monkeypatch):
    usage, full = shutil.disk_usage, [tmp_path / "temporary", tmp_path / "cache"]
    full[0].mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(full[0]))
    monkeypatch.setenv("LIMNER_CACHE", str(full[1]))
    monkeypatch.setattr(shutil, "disk_usage", lambda at: usage(at)._replace(free=0) if at.parent in full else usage(at))
    with closing(Compiler(jdk)) as own, pytest.raises(LimnerError, match=r"No space left.*set TMPDIR") as raised:
        works(own)
    assert str(full[0]) in str(raised.value) and "JDK" not in str(raised.value)
    full.pop()
    with scratch_folder(1) as folder:
        assert folder.parent == tmp_path / "cache"
    assert not folder.exists()
