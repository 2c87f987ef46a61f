import re

import pytest

from limner.engine.java.resolve.resolver import Resolver
from limner.engine.java.syntax import JavaFile
from limner.engine.sketch.abstract.methods import sketch_methods
from limner.engine.sketch.grammar import calls_of, from_json, show, to_json

PARAMETERS = "String s, File f, List<String> l, BufferedReader r, int n"


def sketched(jdk_index, body, head="void run"):
    code = f"import java.io.*; import java.util.*; class A {{ {head}({PARAMETERS}) {{ {body} }} }}"
    return sketch_methods(Resolver(JavaFile(code), jdk_index))[0]


def brief(sketch):
    """One line, with only the names of the calls; a dot marks each level of nesting."""
    lines = [re.sub(r"[\w.]+\.(\w+)(\([^()]*\))?", r"\1", line) for line in show(sketch)]
    return " ".join(line.replace("  ", ".") for line in lines)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("int k = n + 1;", "skip"),
        ("l.add(s.trim().concat(f.getName()));", "trim getName concat add"),
        ("if (f.exists()) f.delete(); else f.mkdir();", "if (exists) .delete else .mkdir"),
        ("if (f.exists()) n++;", "exists"),
        ("while ((s = r.readLine()) != null) l.add(s);", "while (readLine) .add"),
        ("do { r.read(); } while (r.ready());", "read while (ready) .read"),
        ("for (int i = 0; i < l.size(); i++) l.get(i);", "while (size) .get"),
        ("for (String part : s.split(s)) l.add(part);", "split while () .add"),
        (
            'switch (s.trim()) { case "a": l.clear(); break; default: f.delete(); }',
            "trim if () .clear else .if () ..delete .else ..skip",
        ),
        ("n = switch (n) { case 1 -> s.length(); default -> 0; };", "if () .length else .skip"),
        ("try (var in = new FileReader(f)) { in.read(); }", "new read"),
        (
            "try { r.read(); } catch (IOException e) { e.getCause(); } finally { l.clear(); }",
            "try .read catch (IOException) .getCause clear",
        ),
        ("l.removeIf(x -> x.isBlank());", "lambda .isBlank removeIf"),
        ("l.replaceAll(String::trim);", "lambda .trim replaceAll"),
        ("out: synchronized (l) { assert l.isEmpty(); throw new Error(s.trim()); }", "isEmpty trim new"),
        ("unknown(s.trim()).more();", "trim"),
    ],
)
def test_every_statement_form(jdk_index, body, expected):
    sketch = sketched(jdk_index, body).sketch
    assert brief(sketch) == expected
    assert from_json(to_json(sketch)) == sketch


def test_calls_are_spelled_with_their_class_and_erased_parameters(jdk_index):
    method = sketched(jdk_index, "new BufferedReader(new FileReader(f)).readLine(); l.toArray(new String[0]);")
    assert [call.signature for call in calls_of(method.sketch)] == [
        "java.io.FileReader.new(java.io.File)",
        "java.io.BufferedReader.new(java.io.Reader)",
        "java.io.BufferedReader.readLine()",
        "java.util.List.toArray(java.lang.Object[])",
    ]


def test_chains_follow_the_data_and_drop_the_rest(jdk_index):
    body = """
        var reader = new BufferedReader(new FileReader(f));
        int size = l.size();
        if (n > 0) { try { System.out.println(reader.readLine()); } catch (IOException e) { n = 0; } }
        Math.abs(size);"""
    assert [brief(chain) for chain in sketched(jdk_index, body).chains] == ["new new readLine println", "size abs"]


def test_labels_come_from_the_api_the_name_and_the_summary(jdk_index):
    labels = sketched(jdk_index, "r.readLine();", "/** Skips the {@code header}. Not this. */ void dropTitles").labels
    assert labels == (
        ("readLine",),
        ("BufferedReader",),
        ("buffer", "drop", "header", "line", "read", "reader", "skip", "titl"),
    )


def test_deep_code_keeps_all_its_calls(jdk_index):
    assert len(calls_of(sketched(jdk_index, "s" + ".trim()" * 2000 + ";").sketch)) == 2000
    assert len(calls_of(sketched(jdk_index, "if (n > 0) s.trim(); else " * 1000 + ";").sketch)) == 1000
