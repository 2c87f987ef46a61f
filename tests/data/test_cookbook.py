"""Every recipe is well formed and safe, compiles for Java 17 and passes its own check."""

import os
import re
import subprocess
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from limner.engine.java.syntax import JavaFile, walk
from limner.engine.storage import shipped

RUNNER = Path(__file__).with_name("CookbookRunner.java")
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
TOPICS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(shipped("cookbook").rglob("*.toml"))}
JARS = [f"/usr/share/java/{name}.jar" for name in ("guava", "commons-lang3", "commons-io")]
CLASS_PATH = ["-cp", os.pathsep.join(["classes", *JARS])]
RECIPES = [recipe for topic in TOPICS.values() for recipe in topic["recipe"]]

NETWORK = r"HttpClient|HttpServer|HttpResponse|Socket\b|InetAddress|NetworkInterface|openStream"
OUTSIDE = NETWORK + r"|Connection|ResultSet|DataSource|ProcessBuilder|System\.(exit|console)|addShutdownHook"
UNSAFE = {
    "ECB, which a bare algorithm name also means": r'ECB|Cipher\.getInstance\((?!"AES/GCM/)',
    "a fixed IV": r"(?s)\A(?!.*SecureRandom\(\)\.nextBytes\(iv\)).*ENCRYPT_MODE",
    "SQL built from strings": r"createStatement|prepare(Statement|Call)\((?!sql[,)])|\bsql \+?=",
    "external entities": r"(?s)\A(?!.*disallow-doctype-decl\", true).*(Builder\(\)\.parse|SAXParser|XMLInput)",
    "a schema that may fetch": r"(?s)\A(?!.*FEATURE_SECURE_PROCESSING, true).*newSchema",
    "an unchecked entry path": r"(?s)\A(?!.*normalize\(\).*!target\.startsWith).*resolve\(entry\.getName",
    "a shell": r'\.exec\(|"(sh|bash|cmd)"',
    "the default charset": r"(?m)getBytes\(\)|File(Reader|Writer)\(|"
    r"^(?!.*Charset).*(new String\((?!chars\))|StreamReader\(|StreamWriter\(|new Scanner\(|inputReader\(|URL..coder\.|"
    r"Files\.(readString|readAllLines|lines|writeString|newBuffered))",
    "the default locale's case rules": r"to(Upper|Lower)Case\(\)",
    "a file left open": r"(?m)^(?!\s*(try \(|return Files\.newBufferedReader)).*"
    r"(Files\.(lines|list|walk|find|new\w+)\(|new (Zip|Jar)File\(|prepareStatement\()",
}
DESTROYS = (
    r"Files(\.|::)delete|REPLACE_EXISTING|ATOMIC_MOVE|\.(DELETE|PUT)\(|"
    r"(?s:\A(?!.*(APPEND|CREATE_NEW|createTempFile)).*Files\.(write|writeString|newBufferedWriter|newOutputStream)\()"
)
ASKS_TO_DESTROY = r"delet|remov|eras|unlink|rm -rf|clean|clear|truncat|wipe|writ|replac|sav|stor|dump|export|updat|copy"
BEYOND_SKETCHES = {"class_body", "switch_expression", "labeled_statement", "line_comment", "block_comment"}


def first_hints(recipes):
    return [recipe["hints"][0] for recipe in recipes]


def java_class(name, topic):
    """One nested class a recipe, each on one line, so that javac's line number finds the recipe."""
    imports = [f"import {i}{'' if i.rpartition('.')[2][0].isupper() else '.*'};" for i in topic["imports"]]
    lines = [f"{' '.join(imports)} public class {name} {{"]
    for number, recipe in enumerate(topic["recipe"]):
        methods = f"static {recipe['signature']} throws Exception {{ {recipe['body']} }}"
        if "check" in recipe:
            methods += f" public static boolean check(java.nio.file.Path dir) throws Exception {{ {recipe['check']} }}"
        for parameter, literal in recipe.get("defaults", {}).items():
            declaration = re.search(rf"\S+ {parameter}(?=[,)])", recipe["signature"].partition("(")[2])[0]
            methods += f" static {declaration} = {literal};"
        lines.append(f"public static class Recipe{number} {{ {methods} }}".replace("\n", " "))
    return "\n".join([*lines, "}"])


def compile_topics(topics, folder):
    """javac's errors and warnings, as (topic, recipe number, message)."""
    for name, topic in topics.items():
        (folder / f"{name}.java").write_text(java_class(name, topic), "utf-8")
    options = ["--release", "17", "-encoding", "UTF-8", "-proc:none", "-Xlint:deprecation,unchecked,rawtypes"]
    command = ["javac", *(f"-J{flag}" for flag in QUICK_START), *options, *CLASS_PATH, "-d", "classes", RUNNER]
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
    command = ["java", *QUICK_START, *properties, *CLASS_PATH, "CookbookRunner", folder, "checks.txt"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=240)
    outcomes = dict(line.split("\t", 1) for line in done.stdout.splitlines())
    assert outcomes.keys() == checks.keys(), done.stderr
    return [(*checks[name], outcome) for name, outcome in outcomes.items() if outcome != "ok"]


def described(problems):
    return [f"{name}: {TOPICS[name]['recipe'][number]['hints'][0]}: {message}" for name, number, message in problems]


@pytest.mark.parametrize("of_libraries", [False, True])
def test_every_recipe_compiles_and_passes_its_check(tmp_path, of_libraries):
    if of_libraries and not all(map(os.path.exists, JARS)):
        pytest.skip("needs Debian's jars; see .ci/run")
    topics = {name: topic for name, topic in TOPICS.items() if ("library" in topic) == of_libraries}
    assert described(compile_topics(topics, tmp_path)) == []
    assert described(run_checks(topics, tmp_path)) == []


def test_a_broken_recipe_is_reported(tmp_path):
    right = {"signature": "int run()", "body": "return 1;", "check": "return run() == 1;"}
    topic = {"imports": [], "recipe": [right, right | {"body": "return 2;"}]}
    assert compile_topics({"sample": topic}, tmp_path) == []
    assert run_checks({"sample": topic}, tmp_path) == [("sample", 1, "the check returned false")]
    topic["recipe"].append(right | {"body": "return java.util.List.of(1).getFirst();"})  # new in Java 21
    assert [problem[:2] for problem in compile_topics({"sample": topic}, tmp_path)] == [("sample", 2)]


def test_the_cookbook_is_large_and_says_who_wrote_it():
    assert len({(recipe["signature"], recipe["body"]) for recipe in RECIPES}) == len(RECIPES) >= 600
    assert {(topic["format"], topic["origin"]) for topic in TOPICS.values()} == {(1, "model-written")}
    fields = {"hints", "signature", "body", "defaults", "destructive", "check"}
    assert first_hints(recipe for recipe in RECIPES if recipe.keys() - fields) == []


def test_each_recipe_has_several_phrasings_of_its_own():
    assert first_hints(recipe for recipe in RECIPES if len(recipe["hints"]) < 4) == []
    said = [(topic.get("library"), recipe["hints"]) for topic in TOPICS.values() for recipe in topic["recipe"]]
    uses = Counter((library, hint.lower()) for library, hints in said for hint in hints)
    assert [hint for hint, count in uses.items() if count > 1] == []


def test_bodies_hold_only_what_a_sketch_can_express():
    def fits(recipe):
        file = JavaFile(f"class Recipe {{ {recipe['signature']} {{ {recipe['body']} }} }}")
        body = next(node for node in walk(file.root) if node.type == "block")
        return not any(node.type in BEYOND_SKETCHES for node in walk(body)) and "var " not in recipe["body"]

    assert first_hints(recipe for recipe in RECIPES if not fits(recipe)) == []


def test_a_recipe_is_run_unless_it_reaches_outside_its_folder():
    for recipe in RECIPES:
        reaches_outside = re.search(OUTSIDE, recipe["signature"] + recipe["body"])
        assert ("check" not in recipe) if reaches_outside else ("run(" in recipe.get("check", "")), recipe["hints"][0]


@pytest.mark.parametrize("danger", UNSAFE)
def test_no_recipe_is_unsafe(danger):
    assert first_hints(recipe for recipe in RECIPES if re.search(UNSAFE[danger], recipe["body"])) == []


def test_what_deletes_or_overwrites_is_marked_and_asked_for():
    destroying = [recipe for recipe in RECIPES if re.search(DESTROYS, recipe["body"])]
    assert destroying
    assert first_hints(recipe for recipe in destroying if not recipe.get("destructive")) == []
    marked = [recipe for recipe in RECIPES if recipe.get("destructive")]
    assert first_hints(recipe for recipe in marked if not re.search(ASKS_TO_DESTROY, recipe["hints"][0])) == []
