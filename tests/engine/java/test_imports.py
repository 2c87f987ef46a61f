import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.engine.java.imports import import_edits
from limner.engine.java.syntax import JavaFile, doc_comment
from limner.engine.java.text import apply_edits

LIST = "import java.util.List;"


def imported(text, *names):
    return apply_edits(text, import_edits(JavaFile(text), names or ["java.util.List"]))


@pytest.mark.parametrize(
    "expected",
    [
        "[LIST\n\n]",
        "[LIST\n\n]class A {}",
        "\ufeff[LIST\n\n]class A {}",
        "// A note.[\nLIST\n\n]",
        "/* Licence. */\n\n[LIST\n\n]/** Doc. */\nclass A {}",
        "/** Copyright 2020. */\n[LIST\n\n]class A {}",
        "// Licence.\n\n[LIST\n\n]/// Doc,\n/// continued.\n@Deprecated class A {}",
        "#!/usr/bin/env java --source 17\n[LIST\n\n]class A {}",
        "///usr/bin/env jbang\n//DEPS a:b:1\n[LIST\n\n]class A {}",
        "package a; // Why.[\n\nLIST]\n\nclass A {}",
        "package a;[\r\n\r\nLIST\r\n]\r\nclass A {}",
        "package a;[\r\rLIST]\r\rclass A {}",
        "package a;[\n\nLIST\n] class A {}",
        "package a;\n\n[LIST\n\n]import static b.C.d;\n",
        "import module java.sql;[\n\nLIST]\n\nclass A {}",
        "import java.io.File; // Why.[\nLIST]\nimport java.util.Map;\n",
        "[LIST\n]import java.util.Map;\n",
        "import com.a.B;\n\n[LIST\n]import java.util.Map;\n",
        "import org.a.B;\n\nimport java.io.File;[\nLIST]\n\nimport static a.B.c;\n",
        "import com.a.B;\n\n[LIST\n]import javax.a.B;\n",
        "import java.awt.*;\nimport java.util.*;[\nLIST]\n",
        "import module java.base;\nimport module java.desktop;[\n\nLIST]",
    ],
)
def test_placement(expected):
    before = re.sub(r"\[.*?]", "", expected, flags=re.DOTALL)
    assert imported(before) == re.sub(r"[\[\]]", "", expected).replace("LIST", LIST)


@pytest.mark.parametrize(
    ("text", "name", "needed"),
    [
        ("import java . util./* */List;", "java.util.List", False),
        ("import java.util.*;", "java.util.List", False),
        ("import java.util.*;", "java.util.Map.Entry", True),
        ("import java.util.*;", "java.util.regex.Pattern", True),
        ("import java.util.Map.*;", "java.util.Map.Entry", False),
        ("class A {}", "java.lang.String", False),
        ("class A {}", "java.lang.reflect.Method", True),
        ("class A {}", "java.lang.Thread.State", True),
        ("@Deprecated package a.b; class A {}", "a.b.Other", False),
        ("import module java.base;", "java.nio.file.Files", False),
        ("import module java.base;", "java.net.http.HttpClient", True),
        ("import module java.base;", "java.util.Map.Entry", True),
        ("import module java.net.http;", "java.net.http.HttpClient", False),
        ("void main() {}", "java.util.List", False),
        ("void main() {}", "java.util.logging.Logger", True),
        ("void main() {}", "java.lang.reflect.Proxy", True),
    ],
)
def test_what_is_already_covered(text, name, needed):
    assert bool(import_edits(JavaFile(text), [name])) == needed


NAMES = st.sets(st.sampled_from(["a.A", "java.io.File", "java.util.List", "java.util.Map", "javax.b.B", "org.c.C"]))


@given(
    start=st.sampled_from(["", "\ufeff", "/* Licence \U0001f60b \f\u2028 */\n", "// Licence\n\n"]),
    package=st.sampled_from(["", "package p;\n", "package p; // Note\n\n"]),
    present=NAMES,
    wanted=NAMES,
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_imports_are_only_added_once_in_order_and_in_the_files_line_ends(start, package, present, wanted, newline):
    lines = "".join(f"import {name};\n" for name in sorted(present))
    text = f"{start}{package}{lines}/** Doc. */\nclass T {{}}".replace("\n", newline)
    edits = import_edits(JavaFile(text), wanted)
    result = JavaFile(apply_edits(text, edits))
    assert all(edit.start == edit.end for edit in edits)
    assert result.text.startswith((start + package.rstrip()).replace("\n", newline))
    assert not result.root.has_error
    assert doc_comment(result.root.children[-1]) == "/** Doc. */"
    assert set(re.findall(r"\r\n|\r|\n", result.text)) == {newline}
    found = re.findall(r"import (\S+);", result.text)
    assert sorted(found) == sorted(present | wanted)
    assert (standard := [name for name in found if name.startswith("java")]) == sorted(standard)
    assert import_edits(result, wanted) == []
