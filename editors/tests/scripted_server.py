"""A language server with fixed ghost text, for items that the real one gives only when its models happen to.

It answers only at the places below, so whatever shows after a partial accept is the editor's own doing.
"""

import json
import sys
import threading

INVOKED = 1
INVOKED_SECONDS = 0.4  # Longer than Neovim's pause before an automatic request.
# What stands before and after the cursor, and the items there, best first. They replace what stands after it.
ITEMS = {
    ("for ", ""): [
        "(String clé : List.of(item)) {\n            clear(clé);\n\n        }",
        "(int n = 0; n < 2; n++) {\n            clear(item);\n        }",
        "(;;) {}",
    ],
    ('log("🛒", ', ")"): ["size(item)).flush();"],
}
THIRD_LINE = {"line": 2, "character": 0}
IMPORT = {"range": {"start": THIRD_LINE, "end": THIRD_LINE}, "newText": "import java.util.List;\n"}
CAPABILITIES = {
    "textDocumentSync": 1,
    "inlineCompletionProvider": True,
    "executeCommandProvider": {"commands": ["limner.addImports"]},
}


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    sys.stdout.buffer.flush()


def messages():
    while header := sys.stdin.buffer.readline():
        while sys.stdin.buffer.readline().strip():
            pass
        yield json.loads(sys.stdin.buffer.read(int(header.partition(b":")[2])))


def items_at(text, params):
    start, newline = params["position"], "\r\n" if "\r\n" in text else "\n"
    line, cut = text.split(newline)[start["line"]].encode("utf-16-le"), 2 * start["character"]
    before, after = line[:cut].decode("utf-16-le"), line[cut:].decode("utf-16-le")
    span = {"start": start, "end": start | {"character": len(line) // 2}}
    command = {"title": "Add imports", "command": "limner.addImports", "arguments": [params["textDocument"]["uri"]]}
    return [
        {"insertText": code.replace("\n", newline), "range": span} | ({"command": command} if "List" in code else {})
        for code in ITEMS.get((before.lstrip(), after), [])
    ]


def serve():
    text, slow = "", None
    for message in messages():
        params, result = message.get("params"), None
        match message.get("method"):
            case None:
                continue
            case "exit":
                return
            case "initialize":
                result = {"capabilities": CAPABILITIES}
            case "textDocument/didOpen":
                text = params["textDocument"]["text"]
            case "textDocument/didChange":
                text = params["contentChanges"][-1]["text"]
            case "workspace/executeCommand":
                edit = {"changes": {params["arguments"][0]: [IMPORT]}}
                send(id=f"edit {message['id']}", method="workspace/applyEdit", params={"edit": edit})
            case "textDocument/inlineCompletion":
                # As in the real server, a request ends the one before it.
                if slow and slow.is_alive():
                    slow.cancel()
                    slow.join()
                    send(id=slow.kwargs["id"], result=None)
                items = items_at(text, params)
                if params["context"]["triggerKind"] == INVOKED:
                    slow = threading.Timer(INVOKED_SECONDS, send, kwargs={"id": message["id"], "result": items})
                    slow.start()
                    continue
                result = items[:1]
        if "id" in message:
            send(id=message["id"], result=result)


if __name__ == "__main__":
    serve()
