import argparse
import json
import os
import subprocess

import pytest

from limner.engine.errors import LimnerError
from limner.engine.java.text import Source
from limner.server.cli import build_parser, main
from limner.server.commands._arguments import location, project_root
from limner.server.terminal import print_code
from tests.support import write_files
from tests.support.lsp import LIMNER


def test_every_command_has_help_with_examples():
    [commands] = [action.choices for action in build_parser()._actions if action.choices]
    assert {"serve", "generate", "complete", "doc", "sketch", "setup", "doctor", "corpus", "train", "eval"} <= {
        *commands
    }
    for name, parser in commands.items():
        assert f"limner {name}" in parser.format_help().partition("examples:")[2]


def test_help_loads_nothing_heavy():
    done = subprocess.run([LIMNER[0], "-X", "importtime", *LIMNER[1:], "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported and not imported & {"torch", "numpy", "onnxruntime", "pygls"}


@pytest.mark.parametrize(("argument", "offset"), [("C:\\A.java:2:3", 6), ("A.java:2", 8), ("a:b/A.java:1:99", 2)])
def test_locations_count_from_one(argument, offset):
    assert location(argument).offset_in(Source("ab\r\ncdef\n")) == offset


def test_wrong_locations_are_explained():
    for argument in ("A.java", "A.java:0", "A.java:x", ":1"):
        with pytest.raises(argparse.ArgumentTypeError, match="FILE:LINE"):
            location(argument)
    with pytest.raises(LimnerError, match="no line 3"):
        location("A.java:3").offset_in(Source("a\nb"))


def test_a_files_project_is_the_outermost_build_in_its_repository(tmp_path):
    names = [
        "pom.xml",
        "repo/.git/HEAD",
        "repo/app/pom.xml",
        "repo/app/core/pom.xml",
        "repo/app/core/src/A.java",
        "repo/B.java",
    ]
    write_files(tmp_path, dict.fromkeys(names, ""))
    assert project_root(tmp_path / "repo/app/core/src/A.java") == tmp_path / "repo/app"
    assert project_root(tmp_path / "repo/B.java") == tmp_path / "repo"


def test_without_a_build_the_project_is_the_folder_above_src(tmp_path):
    assert project_root(tmp_path / "bare/src/test/java/shop/C.java") == tmp_path / "bare"


def test_code_is_plain_in_a_pipe(capsys):
    print_code("\tint[] a = b[i];")
    assert capsys.readouterr().out == "\tint[] a = b[i];\n"


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_code_is_highlighted_on_a_terminal():
    reader, terminal = os.openpty()
    program = "from limner.server.terminal import print_code; print_code('int a;')"
    subprocess.run([LIMNER[0], "-c", program], stdout=terminal, env={**os.environ, "TERM": "xterm", "NO_COLOR": ""})
    assert b"\x1b[" in os.read(reader, 1000)
    for descriptor in (reader, terminal):
        os.close(descriptor)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["doctor", "no/such/project"], "does not exist"), (["doctor", "--threads", "0"], "threads")],
)
def test_a_fault_is_one_line(capsys, arguments, words):
    assert main(arguments) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("limner: ") and words in line


def test_doctor_tries_each_part_and_names_what_is_missing(capsys, tmp_path):
    write_files(tmp_path, {"src/A.java": "class A {}"})
    status = main(["doctor", str(tmp_path), "--json", "--model", "nobody/nothing", "--classpath", "gone.jar"])
    findings = json.loads(capsys.readouterr().out)
    assert status == 0, findings
    warnings = " ".join(finding["detail"] for finding in findings if finding["level"] == "warning")
    assert "limner setup" in warnings and "gone.jar" in warnings
    assert {"JDK", "Compiler", "Hints", "Javadoc", "Cache"} <= {it["subject"] for it in findings if it["level"] == "ok"}


def test_setup_reports_each_failure_with_its_remedy(capsys, tmp_path):
    assert main(["setup", "--jdk", str(tmp_path), "--model", "no name"]) == 1
    jdk, model, _ = capsys.readouterr().out.splitlines()
    assert jdk.startswith("fault") and "JAVA_HOME" in jdk
    assert model.startswith("fault") and "no name" in model


def test_a_missing_visual_cpp_runtime_is_explained(tmp_path):
    fault = "DLL load failed while importing onnxruntime_pybind11_state: The specified module could not be found."
    write_files(tmp_path, {"onnxruntime.py": f"raise ImportError({fault!r})"})
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    done = subprocess.run([*LIMNER, "doctor", "--json"], env={**os.environ, "PYTHONPATH": path}, capture_output=True)
    [finding] = json.loads(done.stdout)
    assert (done.returncode, finding["level"]) == (1, "fault")
    assert "Visual C++ runtime" in finding["detail"] and "vc_redist" in finding["detail"]


def test_the_server_loads_numpy_before_it_reads_and_hides_its_input_from_libraries():
    program = """
import os, sys
from limner.server import cli, language_server
report = lambda self, incoming: sys.exit(repr(("numpy" in sys.modules, os.read(0, 9), incoming.read())))
language_server.LanguageServer.serve = report
cli.main(["serve"])
"""
    done = subprocess.run([LIMNER[0], "-c", program], input="hello", capture_output=True, text=True)
    assert done.stderr.strip() == repr((True, b"", b"hello"))
