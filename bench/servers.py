"""The processes that the benchmark starts. Each listens on loopback, pinned to given cores."""

import http.client
import json
import os
import re
import socket
import subprocess
import time
from pathlib import Path

CALL = (
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":'
    '{"name":"create_refund","arguments":{"currency":"eur","amount":120}}}'
)
REPLY = '{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"refunded"}]}}'
POLICY = Path(__file__).resolve().parent / "policy.yaml"


class Invalid(Exception):
    """The figures would not mean what they claim."""


def describe_machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine}, {os.cpu_count()} cores, Linux {os.uname().release}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def fetch(port, path, body=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
        return connection.getresponse().read().decode()
    finally:
        connection.close()


def pinned(cores, command):
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


class Server:
    """A process, running and answering inside a `with` block."""

    def __init__(self, name, folder, cores):
        self.name = name
        self.folder = folder
        self.cores = cores
        self.port = free_port()
        folder.mkdir(exist_ok=True)

    def __enter__(self):
        command = pinned(self.cores, self.command())
        environment = {k: v for k, v in os.environ.items() if not k.startswith("TOOLGATE_")}
        with open(self.folder / "log", "wb") as log:
            launched = time.monotonic()
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment
            )
        try:
            while not self._is_up():
                if self.process.poll() is not None or time.monotonic() - launched > 60:
                    raise Invalid(f"{self.name} did not start:\n{(self.folder / 'log').read_text()}")
                time.sleep(0.002)
        except BaseException:
            self.__exit__()
            raise
        self.start_up_ms = (time.monotonic() - launched) * 1000
        return self

    def __exit__(self, *failure):
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def _is_up(self):
        try:
            return self.answers()
        except (OSError, http.client.HTTPException):
            return False

    def answers(self):
        return fetch(self.port, "/mcp", CALL) == REPLY

    def megabytes(self, field):
        """A figure from /proc, such as VmRSS, summed over the process and its children."""
        pid = self.process.pid
        children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout
        statuses = [Path(f"/proc/{each}/status").read_text() for each in [pid, *children.split()]]
        return sum(int(re.search(field + r":\s*(\d+)", text)[1]) for text in statuses) / 1024

    def tallies(self):
        """Counts, by name, that must each grow by at least one for every measured call."""
        return {}

    def check(self):
        """Raises Invalid if anything went wrong so far that wrk cannot see."""


class Nginx(Server):
    def command(self):
        temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (self.folder / "nginx.conf").write_text(f"""
            daemon off;
            pid nginx.pid;
            worker_processes 1;
            events {{ worker_connections 8192; }}
            http {{
              access_log off;
              keepalive_requests 1000000000;
              {" ".join(f"{kind}_temp_path {kind};" for kind in temporary)}
              {self.site()}
            }}""")
        return ["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


class FixedReply(Nginx):
    def site(self):
        return f"""
            server {{
              listen 127.0.0.1:{self.port};
              location /mcp {{ default_type application/json; return 200 '{REPLY}'; }}
              location /status {{ stub_status; }}
            }}"""

    def requests(self):
        return int(fetch(self.port, "/status").splitlines()[2].split()[2])


class PlainProxy(Nginx):
    def __init__(self, name, folder, cores, upstream):
        super().__init__(name, folder, cores)
        self.upstream = upstream

    def site(self):
        return f"""
            upstream fixed {{
              server 127.0.0.1:{self.upstream.port};
              keepalive 1024;
              keepalive_requests 1000000000;
            }}
            server {{
              listen 127.0.0.1:{self.port};
              location / {{
                proxy_pass http://fixed;
                proxy_http_version 1.1;
                proxy_set_header Connection "";
              }}
            }}"""


class Redis(Server):
    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", self.folder]

    def answers(self):
        return self._ask("PING") == "+PONG"

    def has_buckets(self):
        return int(self._ask("EVAL \"return #redis.call('keys', '*bucket*')\" 0")[1:]) > 0

    def _ask(self, command):
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            connection.sendall(command.encode() + b"\r\n")
            return connection.recv(1024).decode().strip()


class Toolgate(Server):
    """With default settings, which include the audit log and metrics."""

    def __init__(self, name, folder, cores, upstream, program, redis=None):
        super().__init__(name, folder, cores)
        self.admin_port = free_port()
        self.upstream = upstream
        self.program = program
        self.redis = redis

    def command(self):
        return [
            *self.program, "run",
            "--policy", POLICY,
            "--upstream", f"http://127.0.0.1:{self.upstream.port}/mcp",
            "--listen", f"127.0.0.1:{self.port}",
            "--admin-listen", f"127.0.0.1:{self.admin_port}",
            "--data", self.folder / "data",
            *(["--redis", f"redis://127.0.0.1:{self.redis.port}"] if self.redis else []),
        ]

    def tallies(self):
        return {
            "allowed decisions": self._metric("toolgate_decisions_total", 'outcome="allowed"'),
            "audit records": self._last_audit_number(),
        }

    def check(self):
        if self._metric("toolgate_upstream_errors_total"):
            raise Invalid(f"{self.name} answered some calls with errors of its own")
        if "Policy violation" not in fetch(self.port, "/mcp", CALL.replace("120", "9000")):
            raise Invalid(f"{self.name} does not enforce the argument rule")
        if self.redis and not self.redis.has_buckets():
            raise Invalid(f"{self.name} keeps no bucket in Redis")

    def _metric(self, name, label=""):
        lines = fetch(self.admin_port, "/q/metrics").splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name) and label in line)

    def _last_audit_number(self):
        numbers = [0]
        for file in (self.folder / "data" / "audit").glob("*.jsonl"):
            with open(file, "rb") as log:
                log.seek(max(0, file.stat().st_size - 8192))
                numbers += [json.loads(line)["seq"] for line in log.read().split(b"\n")[1:-1]]
        return max(numbers)
