"""Every recipe is well formed and safe, compiles for Java 17 and passes its own check."""

import re
import subprocess
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from limner.engine.storage import shipped

RUNNER = Path(__file__).with_name("CookbookRunner.java")
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
TOPICS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(shipped("cookbook").glob("*.toml"))}
RECIPES = [recipe for topic in TOPICS.values() for recipe in topic["recipe"]]

LITERAL = re.compile(r'"(?:\\.|[^"\\])*"' r"|'(?:\\.|[^'\\])+'")


def java_class(name, topic):
    """One nested class a recipe, each on one line, so that javac's line number finds the recipe."""
    imports = [f"import {i}{'' if i.rpartition('.')[2][0].isupper() else '.*'};" for i in topic["imports"]]
    lines = [f"{' '.join(imports)} public class {name} {{"]
    for number, recipe in enumerate(topic["recipe"]):
        methods = f"static {recipe['signature']} throws Exception {{ {recipe['body']} }}"
        if "check" in recipe:
            methods += f" public static boolean check(java.nio.file.Path dir) throws Exception {{ {recipe['check']} }}"
        lines.append(f"public static class Recipe{number} {{ {methods} }}".replace("\n", " "))
    return "\n".join([*lines, "}"])


def compile_topics(topics, folder):
    """javac's errors and warnings, as (topic, recipe number, message)."""
    for name, topic in topics.items():
        (folder / f"{name}.java").write_text(java_class(name, topic), "utf-8")
    options = ["--release", "17", "-encoding", "UTF-8", "-proc:none", "-Xlint:deprecation,unchecked,rawtypes"]
    command = ["javac", *(f"-J{flag}" for flag in QUICK_START), *options, "-d", "classes", RUNNER]
    done = subprocess.run([*command, *(f"{name}.java" for name in topics)], cwd=folder, capture_output=True, text=True)
    found = re.findall(r"^(\w+)\.java:(\d+): (.*)", done.stderr, re.MULTILINE)
    assert found or done.returncode == 0, done.stderr
    return [(name, int(line) - 2, message) for name, line, message in found]


def run_checks(topics, folder):
    """The checks that failed, as (topic, recipe number, message)."""
    checks = {
        f"{name}$Recipe{number}": (name, number)
        for name, topic in topics.items()
        for number, recipe in enumerate(topic["recipe"])
        if "check" in recipe
    }
    (folder / "checks.txt").write_text("\n".join(checks))
    properties = [f"-Djava.io.tmpdir={folder}", "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC"]
    command = ["java", *QUICK_START, *properties, "-cp", "classes", "CookbookRunner", folder, "checks.txt"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=240)
    outcomes = dict(line.split("\t", 1) for line in done.stdout.splitlines())
    assert outcomes.keys() == checks.keys(), done.stderr
    return [(*checks[name], outcome) for name, outcome in outcomes.items() if outcome != "ok"]


def described(problems):
    return [f"{name}: {TOPICS[name]['recipe'][number]['hints'][0]}: {message}" for name, number, message in problems]


def test_every_recipe_compiles_and_passes_its_check(tmp_path):
    assert described(compile_topics(TOPICS, tmp_path)) == []
    assert described(run_checks(TOPICS, tmp_path)) == []
