"""An LSP client for tests and benchmarks. It counts positions by itself, to stay a second opinion on the server's."""

import itertools
import json
import os
import re
import subprocess
import sys
import threading
import time
from collections import defaultdict
from concurrent.futures import Future

from tests.support.cursor import split_cursor

LIMNER = [sys.executable, "-m", "limner.server"]
INVOKED, AUTOMATIC = 1, 2
CAPABILITIES = {
    "general": {"positionEncodings": ["utf-8", "utf-16"]},
    "window": {"workDoneProgress": True},
    "workspace": {"applyEdit": True, "configuration": True, "workspaceEdit": {"documentChanges": True}},
    "textDocument": {"codeAction": {"dataSupport": True, "resolveSupport": {"properties": ["edit"]}}},
}


class RequestError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z", text)


def position_in(text, offset):
    before = text[:offset].replace("\r\n", "\n").replace("\r", "\n")
    last = before[before.rfind("\n") + 1 :]
    return {"line": before.count("\n"), "character": len(last) + sum(ord(letter) > 0xFFFF for letter in last)}


def offset_in(text, position):
    lines = lines_of(text)
    offset, units = sum(map(len, lines[: position["line"]])), 0
    while units < position["character"]:
        assert text[offset] not in "\r\n", f"{position} is past the end of its line"
        units += 1 + (ord(text[offset]) > 0xFFFF)
        offset += 1
    assert units == position["character"], f"{position} splits a character"
    return offset


def spans_of(text, edits):
    """LSP text edits as (start, end, new text), in order."""
    spans = [(*(offset_in(text, edit["range"][end]) for end in ("start", "end")), edit["newText"]) for edit in edits]
    spans.sort(key=lambda span: span[:2])
    assert all(first[1] <= second[0] for first, second in itertools.pairwise(spans)), "edits overlap"
    return spans


def edited(text, edits):
    for start, end, new in reversed(spans_of(text, edits)):
        text = text[:start] + new + text[end:]
    return text


def edits_in(workspace_edit):
    if "changes" in workspace_edit:
        [edits] = workspace_edit["changes"].values()
        return edits
    [change] = workspace_edit["documentChanges"]
    return change["edits"]


class Client:
    """A running server. Anything on its stdout but LSP, and any second answer to a request, fails `close`."""

    def __init__(self, root, command=(*LIMNER, "serve"), environment=None, stderr=None):
        self.root = root
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            cwd=root,
            env={**os.environ, **(environment or {})},
        )
        self.received = defaultdict(list)  # What the server sent, by method. Errors without an id are under None.
        self.answers = {}  # What to answer the server's requests with, by method.
        self.violations = []
        self.waiting = {}
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()
        self._reader = threading.Thread(target=self._listen, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def initialize(self, settings=None, capabilities=CAPABILITIES, **params):
        params = {"processId": os.getpid(), "rootUri": self.root.as_uri(), "capabilities": capabilities, **params}
        self.capabilities = self.request("initialize", {**params, "initializationOptions": settings})["capabilities"]
        self.notify("initialized", {})
        return self

    def close(self):
        try:
            if self.process.poll() is None:
                self.send("shutdown").exception(20)
                self.notify("exit")
                self.process.wait(20)
        finally:
            self.process.kill()
            self._reader.join(20)
        assert not self.violations

    def write(self, body):
        with self._lock:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self.process.stdin.flush()

    def notify(self, method, params=None, **fields):
        message = {"jsonrpc": "2.0", "method": method, **fields} | ({} if params is None else {"params": params})
        self.write(json.dumps(message).encode())

    def send(self, method, params=None):
        answer = Future()
        answer.id = next(self._numbers)
        self.waiting[answer.id] = answer
        self.notify(method, params, id=answer.id)
        return answer

    def request(self, method, params=None):
        return self.send(method, params).result(120)

    def command(self, name, *arguments):
        return self.request("workspace/executeCommand", {"command": name, "arguments": arguments})

    def until(self, condition, seconds=90):
        deadline, pause = time.monotonic() + seconds, 0.02
        while not (value := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(pause := min(1.2 * pause, 0.5))
        return value

    def ready(self, seconds=120):
        self.until(lambda: self.command("limner.status")["ready"], seconds)
        return self

    def open(self, marked, uri=None):
        return Buffer(self, uri or (self.root / "Task.java").as_uri(), *split_cursor(marked))

    def warnings(self):
        return [params["message"] for params in self.received["window/showMessage"]]

    def _listen(self):
        stream, length = self.process.stdout, 0
        while line := stream.readline():
            if header := re.fullmatch(rb"Content-(?:Length: (\d+)|Type: .*)\r\n", line):
                length = int(header[1] or length)
            elif line == b"\r\n":
                self._take(json.loads(stream.read(length)))
            else:
                self.violations.append(line)
        for answer in list(self.waiting.values()):
            answer.set_exception(RequestError({"code": None, "message": "the server has gone"}))

    def _take(self, message):
        if "method" in message:
            self.received[message["method"]].append(message.get("params"))
            if "id" in message:
                reply = {"jsonrpc": "2.0", "id": message["id"], "result": self.answers.get(message["method"])}
                threading.Thread(target=self.write, args=[json.dumps(reply).encode()], daemon=True).start()
        elif message["id"] is None:
            self.received[None].append(message["error"])
        elif not (answer := self.waiting.pop(message["id"], None)):
            self.violations.append(message)
        elif "error" in message:
            answer.set_exception(RequestError(message["error"]))
        else:
            answer.set_result(message["result"])


class Buffer:
    """An open document with a cursor."""

    def __init__(self, client, uri, text, cursor):
        self.client, self.uri, self.text, self.cursor, self.version = client, uri, text, cursor, 1
        item = {"uri": uri, "languageId": "java", "version": self.version, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": item})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})

    @property
    def here(self):
        return {"textDocument": {"uri": self.uri}, "position": position_in(self.text, self.cursor)}

    def replace(self, start, end, new):
        change = {"range": {"start": position_in(self.text, start), "end": position_in(self.text, end)}, "text": new}
        self.text, self.cursor, self.version = (
            self.text[:start] + new + self.text[end:],
            start + len(new),
            self.version + 1,
        )
        document = {"uri": self.uri, "version": self.version}
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def type(self, typed):
        self.replace(self.cursor, self.cursor, typed)

    def ask_inline(self, trigger=INVOKED, **context):
        context = {"triggerKind": trigger, **context}
        return self.client.send("textDocument/inlineCompletion", {**self.here, "context": context})

    def ask_actions(self, trigger=INVOKED, **context):
        span = dict.fromkeys(("start", "end"), self.here["position"])
        context = {"diagnostics": [], "triggerKind": trigger, **context}
        return self.client.send(
            "textDocument/codeAction", {"textDocument": {"uri": self.uri}, "range": span, "context": context}
        )

    def inline(self, trigger=INVOKED, **context):
        """The text after accepting the suggestion, or None."""
        items = self.ask_inline(trigger, **context).result(120)
        return edited(self.text, [{"range": items[0]["range"], "newText": items[0]["insertText"]}]) if items else None

    def menu(self):
        found = self.client.request("textDocument/completion", self.here) or []
        return found["items"] if isinstance(found, dict) else found

    def hover(self):
        found = self.client.request("textDocument/hover", self.here)
        return found and found["contents"]["value"]

    def action_edits(self, kind, trigger=INVOKED):
        offered = self.ask_actions(trigger).result(120) or []
        chosen = [action for action in offered if action["kind"] == f"refactor.rewrite.limner.{kind}"]
        return [edits_in(it.get("edit") or self.client.request("codeAction/resolve", it)["edit"]) for it in chosen]

    def actions(self, kind, trigger=INVOKED):
        """The text after each action of a kind, best first."""
        return [edited(self.text, edits) for edits in self.action_edits(kind, trigger)]
