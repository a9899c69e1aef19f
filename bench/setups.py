"""The keys, tokens and files that the rows with TLS and with a full policy need."""

import base64
import json
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from targets import Setup
from works import Work

ISSUER = "https://login.example.com"
AUDIENCE = "https://gateway.example.com"
TOOLS = [{"name": "create_refund", "inputSchema": {"type": "object"}}]


def _openssl(*words: str | Path, given: bytes = b"") -> bytes:
    return subprocess.run(["openssl", *words], input=given, capture_output=True, check=True).stdout


def _base64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def make_certificate(folder: Path) -> tuple[Path, Path]:
    """A self-signed certificate for loopback, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    _openssl(*request.split(), "-out", certificate, "-keyout", key)
    return certificate, key


def make_issuer(folder: Path) -> tuple[dict[str, object], str]:
    """An entry for `oidc`, and a token that it accepts."""
    key, keys = folder / "issuer.pem", folder / "keys.json"
    _openssl("genrsa", "-out", key, "2048")
    modulus = _openssl("rsa", "-in", key, "-noout", "-modulus").decode().split("=")[1]
    public = {"kty": "RSA", "e": "AQAB", "n": _base64(bytes.fromhex(modulus))}
    keys.write_text(json.dumps({"keys": [public]}))
    claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "agent", "exp": int(time.time()) + 86_400}
    signed = ".".join(_base64(json.dumps(part).encode()) for part in ({"alg": "RS256"}, claims))
    signature = _openssl("dgst", "-sha256", "-sign", key, given=signed.encode())
    grants = [{"claim": "iss", "value": ISSUER, "grants": ["shop"]}]
    entry = {"issuer": ISSUER, "audience": AUDIENCE, "jwks_file": str(keys)}
    return {**entry, "grants": grants}, f"{signed}.{_base64(signature)}"


class _Lister(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        results = {
            "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}},
            "tools/list": {"tools": TOOLS},
        }
        result = results.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
        self.send_response(200 if "id" in request else 202)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        if "id" in request:
            self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}).encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def lister() -> Iterator[int]:
    """The port of a server for the handshake and the list, which pins are checked against."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Lister) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def set_up(work: Work, folder: Path, running: ExitStack) -> Setup:
    folder.mkdir()
    (folder / "call.json").write_text(work.call)
    setup = Setup(work, folder)
    if work.tls:
        setup.tls = make_certificate(folder)
    if work.full_policy:
        setup.issuer, token = make_issuer(folder)
        setup.headers["Authorization"] = f"Bearer {token}"
        setup.lister_port = running.enter_context(lister())
    return setup
