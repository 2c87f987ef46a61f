import json

import pytest

from limner.server.cli import main

REPORT = """\
import java.io.*;

class Report {
    String title(File file, String prefix) throws IOException {
        BufferedReader reader = new BufferedReader(new FileReader(file));
        return reader.readLine();
    }
}
"""


@pytest.fixture
def report(tmp_path):
    (path := tmp_path / "Report.java").write_text(REPORT, encoding="utf-8")
    return path


def test_generate_prints_ranked_snippets_with_their_imports(capsys):
    assert main(["generate", "read all lines of a file", "--signature", "List<String> run(Path file)", "--json"]) == 0
    first = json.loads(capsys.readouterr().out)[0]
    assert first["code"].startswith("return Files.readAllLines(file")
    assert "java.nio.file.Files" in first["imports"] and first["throws"] == ["IOException"]


def test_generate_at_a_line_uses_its_variables_and_leaves_the_file(report, capsys):
    assert main(["generate", "convert the prefix to upper case", "--at", f"{report}:6"]) == 0
    assert "prefix.toUpperCase(" in capsys.readouterr().out.split("// 2.")[0]
    assert report.read_text(encoding="utf-8") == REPORT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["frobnicate the quuxish zorblax"],
            "Not understood: \u201cfrobnicate\u201d, \u201cquuxish\u201d, \u201czorblax\u201d.",
        ),
        (["type:FileRaeder"], "the nearest are FileReader"),
        ([" "], "the hint is empty"),
        (["sort", "--signature", "int run() {} int x"], "is not a method signature"),
        (["sort", "--signature", "void run(Gizmo g)"], "names Gizmo"),
        (["sort", "--at", "REPORT:2"], "not inside the body of a method"),
        (["sort", "--jdk", "/nowhere"], "JAVA_HOME"),
    ],
)
def test_bad_input_is_explained(report, capsys, arguments, message):
    assert main(["generate", *(argument.replace("REPORT", str(report)) for argument in arguments)]) == 1
    assert message in capsys.readouterr().err


def test_sketch_lists_each_methods_calls(report, capsys):
    assert main(["sketch", str(report), "--json"]) == 0
    [method] = json.loads(capsys.readouterr().out)
    assert method["method"] == "title"
    assert (
        method["calls"]
        == method["sketch"]
        == [
            "java.io.FileReader.new(java.io.File)",
            "java.io.BufferedReader.new(java.io.Reader)",
            "java.io.BufferedReader.readLine()",
        ]
    )
