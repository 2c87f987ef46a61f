"""Workspaces and caches as they are, over the wire."""

import itertools
import os
import re
import stat
import subprocess
import sys

import psutil
import pytest

from tests.engine.workspace.fixtures import Repositories, pom
from tests.support import javac_errors, write_files
from tests.support.lsp import CAPABILITIES, Client

ONLY_HOVER = {"features": dict.fromkeys(["inlineCompletion", "listCompletion", "generate", "implement"], False)}
NO_HINTS = {"model": "", "features": {"generate": False, "implement": False}}
WATCHING = {**CAPABILITIES, "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
USES_THE_MESS = """class Task {
    Deep deep; Latin latin; Pipe pipe; Huge huge;
    String run(java.nio.file.Path file) {
        /// call:readString$0
    }
}
"""
NUMBERS = itertools.count()  # The last suggestion is remembered for as long as the text around it stays.
FULL_DISK = """if True:
    import resource
    from limner.server import cli
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    cli.main(["serve"])"""


def branch(method, files):
    """A project in which every class calls `Tool.method`."""
    tool = f"class Tool {{\n    static void {method}(int n) {{}}\n}}\n"
    user = "class User%d {\n    void run() {\n        Tool.%s(42);\n    }\n}\n"
    return {"Tool.java": tool} | {f"User{number}.java": user % (number, method) for number in range(files)}


def knows(client, method):
    with client.open(f"class Task{next(NUMBERS)} {{\n    void run() {{\n        Tool.$0\n    }}\n}}\n") as buffer:
        is_completed = f"Tool.{method}(42);" in (buffer.inline() or "")
        buffer.type(f"{method}(42);")
        buffer.cursor = buffer.text.index(method)
        return is_completed and buffer.hover()


def test_a_branch_switch_of_thousands_of_files(tmp_path):
    write_files(tmp_path, branch("polish", 5))
    with Client(tmp_path) as client:
        client.initialize(NO_HINTS, WATCHING).ready().until(lambda: knows(client, "polish"))
        write_files(tmp_path, files := branch("grind", 2000))
        for name in files:
            changes = [{"uri": (tmp_path / name).as_uri(), "type": 1}]
            client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
        client.until(lambda: knows(client, "grind"))
        assert client.warnings() == []


def test_two_servers_share_a_cache_and_the_next_outlives_its_damage(tmp_path):
    root, cache = write_files(tmp_path / "project", branch("polish", 5)), tmp_path / "cache"
    environment = {"LIMNER_CACHE": str(cache)}
    with Client(root, environment=environment) as first, Client(root, environment=environment) as second:
        for client in [first.initialize(NO_HINTS), second.initialize(NO_HINTS)]:
            client.ready().until(lambda client=client: knows(client, "polish"))
    sound = {path: path.read_bytes() for path in cache.rglob("*") if path.is_file()}
    assert sound and not any(path.name.endswith(".partial") for path in sound)
    for number, (path, content) in enumerate(sound.items()):
        half = content[: len(content) // 2]
        path.write_bytes(half if number % 2 else half.ljust(len(content), b"\xff"))
    with Client(root, environment=environment) as client:
        client.initialize(NO_HINTS).ready().until(lambda: knows(client, "polish"))
        assert client.command("limner.status")["problems"] == []
    for path, content in sound.items():
        [mended] = path.parent.glob(f"*{path.suffix}") if path.suffix == ".ngrams" else [path]  # under a new name
        assert mended.stat().st_size == len(content)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_full_disk_is_bypassed(tmp_path):
    root, cache = write_files(tmp_path / "project", branch("polish", 5)), tmp_path / "cache"
    with Client(
        root, [sys.executable, "-B", "-c", FULL_DISK], {"LIMNER_CACHE": str(cache)}, subprocess.DEVNULL
    ) as client:
        client.initialize(NO_HINTS).ready().until(lambda: knows(client, "polish"))
        assert client.command("limner.status")["problems"] == []
    assert not any(path.is_file() for path in cache.rglob("*"))


def test_folders_and_files_that_come_and_go_are_seen(tmp_path):
    write_files(tmp_path, {"first/A.java": "class A {}", "second/Tool.java": "class Tool { static void polish() {} }"})
    with Client(tmp_path / "first") as client:
        client.initialize(ONLY_HOVER, WATCHING).ready()
        assert client.received["client/registerCapability"]
        buffer = client.open("class Task { void run() { Tool.pol$0ish(); } }", "untitled:1")
        assert buffer.hover() is None
        folders = [[{"uri": (tmp_path / name).as_uri(), "name": name}] for name in ("second", "first")]
        client.notify("workspace/didChangeWorkspaceFolders", {"event": dict(zip(("added", "removed"), folders))})
        client.until(buffer.hover)
        write_files(tmp_path, {"second/Tool.java": "class Tool { /** Polishes. */ static void polish() {} }"})
        changes = [{"uri": (tmp_path / "second" / name).as_uri(), "type": 2} for name in ("Tool.java", "Gone.java")]
        client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
        client.until(lambda: buffer.hover() is None)


def test_a_download_is_noticed_though_the_editor_watches_only_the_workspace(tmp_path):
    root = write_files(tmp_path / "project", {"pom.xml": pom("g:app:1", "g:lib:1")})
    (tmp_path / "home").mkdir()
    with Client(root, environment={"MAVEN_OPTS": f"-Dmaven.repo.local={tmp_path / 'home/.m2/repository'}"}) as client:
        assert "g:lib:1" in client.initialize(ONLY_HOVER, WATCHING).ready().command("limner.status")["problems"][0]
        Repositories(tmp_path / "home").install("g:lib:1")
        buffer = client.open("class Task { $0}", "untitled:1")
        client.until(lambda: (buffer.hover(), client.command("limner.status")["problems"])[1] == [])


def test_a_messy_workspace_and_an_unusable_cache_are_served_and_left_untouched(tmp_path):
    files = {
        "src/Latin.java": "/** Größe. */ class Latin {}".encode("latin-1"),
        "src/Deep.java": "class Deep { String s = "
        + '"" + ' * 5000
        + '""; int n = '
        + "(" * 5000
        + "1"
        + ")" * 5000
        + "; }",
        "src/Huge.java": "class Huge {" + " " * 3_000_000 + "}",
        "src/Binary.java": bytes(range(256)) * 10,
        "lib/damaged.jar": b"PK\3\4",
        "cache": "a file where the folder should be",
    }
    write_files(tmp_path, files)
    (tmp_path / "src/loop").symlink_to(tmp_path)
    (tmp_path / "src/Gone.java").symlink_to(tmp_path / "missing")
    if hasattr(os, "mknod"):
        os.mknod(tmp_path / "src/Pipe.java", stat.S_IFIFO | 0o600)

    def listing():
        return sorted((folder, sorted(names)) for folder, _, names in os.walk(tmp_path))

    before = listing()
    with Client(tmp_path, environment={"LIMNER_CACHE": str(tmp_path / "cache")}) as client:
        problems = "\n".join(client.initialize({"model": ""}).ready().command("limner.status")["problems"])
        assert "Huge.java" in problems and "damaged.jar" in problems
        buffer = client.open(USES_THE_MESS, (tmp_path / "src/Task.java").as_uri())
        result = client.until(lambda: buffer.actions("generate"))[0]
    assert javac_errors(re.sub(r"Deep deep.*", "", result)) == ""
    assert listing() == before


def test_a_server_opens_no_socket_and_writes_nothing_outside_its_cache(tmp_path):
    """ONNX Runtime, left alone, stores a device identifier in the home folder and reports usage."""
    (home := tmp_path / "home").mkdir()
    environment = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "ORT_DISABLE_TELEMETRY": ""}
    with Client(tmp_path, environment=environment) as client:
        assert client.initialize(ONLY_HOVER).ready().open("class Task { void ru$0n() {} }").actions("javadoc")
        assert psutil.Process(client.process.pid).net_connections("inet") == []
    assert list(home.iterdir()) == []
