"""The hub's real client, against a local server that offers each file over Xet as the hub does."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from limner.engine.decoding.hub import REVISIONS
from limner.engine.english import encoder
from limner.engine.settings import Settings

MEGABYTES = 200
PROGRAM = """
import sys
from limner.engine.decoding.hub import download

def cancel(message, share):
    if share:
        raise RuntimeError("cancelled")

download(sys.argv[1], ["weights"], cancel)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        self.send_response(200)
        xet = {"X-Xet-Hash": "b" * 64, "X-Xet-Refresh-Route": f"http://{self.headers['Host']}/xet-token"}
        file = {"X-Repo-Commit": REVISIONS[encoder.MODEL], "ETag": "a" * 64, "Content-Length": MEGABYTES << 20}
        for name, value in (xet | file if "/resolve/" in self.path else {}).items():
            self.send_header(name, str(value))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if "/resolve/" in self.path:
            with suppress(ConnectionError):
                for _ in range(MEGABYTES):
                    self.wfile.write(bytes(1 << 20))
                    self.server.sent += 1
        elif "/tree/" in self.path:
            self.wfile.write(json.dumps([{"type": "file", "path": "weights", "size": 1, "oid": "c" * 40}]).encode())
        else:
            about = {"id": encoder.MODEL, "sha": REVISIONS[encoder.MODEL], "siblings": [{"rfilename": "weights"}]}
            self.wfile.write(json.dumps(about).encode())

    def log_message(self, *_):
        pass


def test_the_default_models_are_pinned():
    assert {Settings().model, encoder.MODEL} <= REVISIONS.keys()


def test_a_download_asks_for_its_pin_and_stops_when_cancelled(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.sent = [], 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", "NO_PROXY": "127.0.0.1"}
        command = [sys.executable, "-c", PROGRAM, encoder.MODEL]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        server.shutdown()
    assert "(cancelled)" in done.stderr
    assert 0 < server.sent < MEGABYTES
    assert [path for path in server.paths if REVISIONS[encoder.MODEL] not in path] == []
