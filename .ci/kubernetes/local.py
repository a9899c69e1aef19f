"""Processes and ports on this machine's loopback."""

import http.client
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE_SECONDS = 180
_ports_given = set()


def require(condition, failure):
    if not condition:
        raise SystemExit(f"check-kubernetes: {failure}")


def free_port():
    while True:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        if port not in _ports_given:
            _ports_given.add(port)
            return port


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def fetch(port, path, body=None, headers=None):
    """The status, headers and text of one reply."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
    try:
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read().decode()
    finally:
        connection.close()


def wait_until(what, condition, process):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        require(process.poll() is None, f"the process exited before {what}")
        require(time.monotonic() < deadline, f"gave up waiting until {what}")
        time.sleep(0.1)


@contextmanager
def running(command, log, **options):
    """A process that is killed on leaving. If a check fails, the end of its log is shown."""
    with open(log, "w") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
        )
    try:
        yield process
    except BaseException:
        print(f"--- {log.name}\n{log.read_text()[-3000:]}")
        raise
    finally:
        process.kill()
        process.wait()
