"""install.py, without a network. `.ci/install` runs whole installations."""

import ast
import os
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[1] / "install.py"


def run(*arguments, prelude=""):
    program = f"import runpy, sys; {prelude}\nsys.argv.pop(0); runpy.run_path(sys.argv[0], run_name='__main__')"
    command = [sys.executable, "-c", program, SCRIPT, *arguments]
    return subprocess.run(command, env={**os.environ, "PIP_NO_INDEX": "1"}, capture_output=True, text=True)


def test_an_old_python_gets_a_message_and_no_environment(tmp_path):
    done = run("--into", tmp_path / "new", prelude="sys.version_info = (3, 9, 6)")
    assert done.returncode == 1
    assert "needs Python 3.11 or later" in done.stderr and "is 3.9." in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_old_python_can_parse_it():
    nodes = list(ast.walk(ast.parse(SCRIPT.read_text(encoding="utf-8"), feature_version=(3, 4))))
    assert not any(isinstance(node, ast.JoinedStr) or getattr(node, "annotation", None) for node in nodes)


def test_a_python_without_venv_is_told_the_package(tmp_path):
    done = run("--into", tmp_path / "new", prelude="sys.modules['ensurepip'] = None")
    assert "python3-venv" in done.stderr and list(tmp_path.iterdir()) == []


def test_a_broken_environment_is_remade_and_a_failed_install_leaves_none(tmp_path):
    (environment := tmp_path / "old").mkdir()
    (environment / "pyvenv.cfg").write_text("version = 3.9.6\n")
    done = run("--into", environment, "--wheel", tmp_path / "gone-1-py3-none-any.whl")
    assert done.returncode == 1 and "pip could not install Limner" in done.stderr
    assert not environment.exists()


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "is no Python environment" in run("--into", tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
