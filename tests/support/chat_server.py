"""A chat server on the loopback that answers from a script."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ChatServer:
    """Each entry of `script` answers one request: a text, a `(status, body, headers)`, or an event to wait for."""

    def __init__(self):
        self.script, self.requests, self.headers = [], [], []
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                owner.headers.append(self.headers)
                owner.requests.append(body := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                with suppress(OSError):
                    self.answer("" if body["max_tokens"] == 1 and not owner.script else owner.script.pop(0))

            def answer(self, entry):
                if isinstance(entry, threading.Event):
                    entry.wait(60)
                    return
                status, body, headers = (200, events(entry), {}) if isinstance(entry, str) else entry
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def will(self, *script):
        self.script[:], self.requests[:], self.headers[:] = script, [], []

    def prompt(self, number=0):
        return "\n".join(message["content"] for message in self.requests[number]["messages"])


def events(text, reason="stop"):
    choices = [{"delta": {"content": text[at : at + 3]}} for at in range(0, len(text), 3)]
    lines = [json.dumps({"choices": [choice]}) for choice in (*choices, {"delta": {}, "finish_reason": reason})]
    return "".join(f"data: {line}\n\n" for line in (*lines, "[DONE]"))
