"""A small chat server on loopback, for what a real one does only now and then."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        status, headers, found = 200, {}, self.server.answer(request)
        if isinstance(found, tuple):
            status, headers, body = *found[:2], {"error": {"message": found[2]}}
        else:
            choice = {"message": {"content": found}} if isinstance(found, str) else found
            usage = {"prompt_tokens": 7, "completion_tokens": 2}
            body = {"choices": [{"finish_reason": "stop"} | choice], "usage": usage}
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch):
    """`answer` maps a request to a text, a choice, or (status, headers, message)."""
    servers = []
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    Path("prompt.txt").write_text("Sort this {thing}: {text}")

    def start(answer):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.requests = answer, []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.model = f"chat:tiny:1b@{server.url}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
