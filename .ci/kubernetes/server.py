#!/usr/bin/python3
"""Stands for the MCP server: over HTTP when imported, on stdio when run."""

import json
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TOOLS = ["echo", "get_item", "drop_table"]


def hold(latch):
    """Makes this file, and keeps the call in flight until the check has removed it."""
    latch.touch()
    while latch.exists():
        time.sleep(0.05)


def answer(request):
    params = request.get("params", {})
    if "latch" in params.get("arguments", {}):
        hold(Path(params["arguments"]["latch"]))
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    results = {
        "initialize": {
            "protocolVersion": "2025-11-25",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "stand-in", "version": "1"},
        },
        "tools/list": {"tools": [{"name": n, "inputSchema": {"type": "object"}} for n in TOOLS]},
        "tools/call": {"content": [{"type": "text", "text": f"ran {params.get('name')}"}]},
    }
    if request["method"] in results:
        return json.dumps({**reply, "result": results[request["method"]]})
    return json.dumps({**reply, "error": {"code": -32601, "message": "Method not found"}})


@contextmanager
def serve(port):
    """Yields the calls received, as pairs of tool and Authorization header."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if request["method"] == "tools/call":
                calls.append((request["params"]["name"], self.headers["Authorization"]))
            body = answer(request).encode() if "id" in request else b""
            self.send_response(200 if body else 202)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            """Keeps requests out of the check's output."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield calls
        finally:
            server.shutdown()


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if "id" in message:
            print(answer(message), flush=True)
