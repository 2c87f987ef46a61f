"""What holds for every hint, on seeded samples of the tables."""

import json
import os
import random
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limner.engine.generate.hint.parse import string_literal
from limner.engine.java.lexer import LEXEME
from tests.engine.generate.compose.stage import Row, spelling, table

FOLDERS = ("expressions", "queries", "conditions", "statements", "text", "structures", "dates", "files")
ROWS = [row for name in FOLDERS for row in table(name)]
UNRELATED = "Thread worker, java.util.concurrent.Semaphore gate, long nonce, String locale, boolean verbose"
ELSEWHERE = """
import json, sys
from pathlib import Path
from limner.engine.java.classes.jdk import find_jdk
from limner.engine.workspace import Workspace
from tests.engine.generate.compose.stage import Stage
path = Path(sys.argv[1])
workspace = Workspace([path.parents[1]], find_jdk(None))
workspace.load()
json.dump(list(map(Stage(path, workspace, None).readings, json.load(sys.stdin))), sys.stdout)
"""


def sample(rows, seed, count):
    return random.Random(seed).sample(rows, count)


def last_parameter(row):
    found = re.search(r"(\w+)\)$", row.signature)
    return found and found[1]


def test_the_same_request_gives_the_same_readings_in_another_process(stage, request):
    """Sets of strings have another order there, and no earlier request has filled a cache."""
    sources = [row.source() for row in sample(ROWS, 1, 8)]
    done = subprocess.run(
        [sys.executable, "-c", ELSEWHERE, stage.path],
        input=json.dumps(sources),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        cwd=request.config.rootpath,
        env={**os.environ, "PYTHONHASHSEED": "7"},
    )
    assert json.loads(done.stdout) == list(map(stage.readings, sources))


@pytest.mark.parametrize("row", sample(list(filter(last_parameter, ROWS)), 2, 15), ids=lambda row: row.hint)
def test_unrelated_variables_change_nothing(stage, row):
    crowded = row._replace(signature=row.signature.replace("(", f"({UNRELATED}, "))
    assert spelling(stage.first(crowded)) == spelling(stage.first(row)) != ""


def is_named_once(row):
    """Not where the hint's word is also a property's, or part of a message."""
    name = last_parameter(row)
    is_said = name and len(re.findall(rf"\b{name}\b", row.hint)) == 1
    return is_said and not re.search(rf'(?:[.:"]|get){name}s?\b', row.code, re.IGNORECASE)


@pytest.mark.parametrize("row", sample(list(filter(is_named_once, ROWS)), 3, 15), ids=lambda row: row.hint)
def test_renaming_a_variable_renames_the_code(stage, row):
    old = last_parameter(row)
    new = "zorbs" if old.endswith("s") else "zorb"
    renamed = Row(*(re.sub(rf"\b{old}\b", new, field) for field in row))
    expected = LEXEME.sub(lambda found: new if found[0] == old else found[0], stage.first(row))
    assert spelling(stage.first(renamed)) == spelling(expected) != ""


@settings(max_examples=15)
@given(st.text(min_size=1) | st.sampled_from(['"); System.exit(1); //', "\\u0022", "not title", "a and b, then c"]))
def test_quoted_text_reaches_the_code_as_text(stage, text):
    literal = string_literal(text)
    row = Row("String f(String title)", f"prefix the title with {literal}")
    assert stage.first(row) == f"return {literal} + title;"


@pytest.mark.parametrize("row", sample(ROWS, 4, 10), ids=lambda row: row.hint)
def test_a_step_that_nothing_knows_leaves_no_reading_and_is_named(stage, row):
    found = stage.composition(row._replace(hint=f"{row.hint}, then glorpify it").source())
    assert [program.code for program in found.programs] == [] and "glorpify" in found.unknown
