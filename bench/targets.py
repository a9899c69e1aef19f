"""The server that bench/run calls, and the proxies that it puts in front of it."""

import json
import secrets
import shutil
import socket
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from servers import Invalid, Server, fetch, free_port
from works import Work

HERE = Path(__file__).resolve().parent


@dataclass
class Setup:
    """What all targets of one row share."""

    work: Work
    folder: Path
    # The certificate and its key.
    tls: tuple[Path, Path] | None = None
    issuer: dict[str, object] | None = None
    headers: dict[str, str] = field(default_factory=dict)
    lister_port: int = 0


class Target(Server):
    def __init__(self, name: str, cores: list[int], setup: Setup) -> None:
        super().__init__(name, setup.folder / name, cores)
        self.setup = setup
        self.url = f"{'https' if setup.tls else 'http'}://127.0.0.1:{self.port}/mcp"
        self.idle_megabytes = 0.0

    def fetch(self, path: str, body: str | None = None) -> str:
        certificate = self.setup.tls[0] if self.setup.tls else None
        return str(fetch(self.port, path, body, self.setup.headers, certificate))

    def answers(self) -> bool:
        return self.fetch("/mcp", self.setup.work.call) == self.setup.work.reply

    def wrk(self, connections: int, seconds: int, *more_headers: str) -> list[object]:
        """The command that sends it calls, and prints the totals as its last line."""
        headers = [f"{name}: {value}" for name, value in self.setup.headers.items()]
        load = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "30s"]
        load += [f"-H{line}" for line in (*headers, *more_headers)]
        call = self.setup.folder / "call.json"
        return ["wrk", *load, "-s", HERE / "calls.lua", self.url, "--", call]


class Nginx(Target):
    def site(self) -> str:
        raise NotImplementedError

    def listen(self) -> str:
        if not self.setup.tls:
            return f"listen 127.0.0.1:{self.port};"
        certificate, key = self.setup.tls
        return f"""listen 127.0.0.1:{self.port} ssl; ssl_protocols TLSv1.3;
            ssl_certificate {certificate}; ssl_certificate_key {key};"""

    def command(self) -> list[object]:
        temporary = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (self.folder / "nginx.conf").write_text(f"""
            daemon off;
            pid nginx.pid;
            worker_processes 1;
            events {{ worker_connections 8192; }}
            http {{
              access_log off;
              keepalive_requests 1000000000;
              client_max_body_size 2m;
              client_body_buffer_size 2m;
              {" ".join(f"{kind}_temp_path {kind};" for kind in temporary)}
              {self.site()}
            }}""")
        return ["nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


class FixedReply(Nginx):
    def site(self) -> str:
        work = self.setup.work
        answer = f"return 200 '{work.reply}';"
        if max(len(work.call), len(work.reply)) > 1000:
            (self.folder / "mcp").write_text(work.reply)
            # A mirror makes nginx read the whole request before it answers.
            answer = f"mirror /nowhere; root {self.folder}; sendfile on; error_page 405 =200 /file;"
        elif work.full_policy:
            others = f"proxy_pass http://127.0.0.1:{self.setup.lister_port}; break;"
            answer = f"if ($content_length != {len(work.call)}) {{ {others} }} {answer}"
        return f"""
            server {{
              {self.listen()}
              default_type application/json;
              location /mcp {{ {answer} }}
              location = /file {{ alias {self.folder}/mcp; sendfile on; }}
              location /nowhere {{ return 204; }}
              location /status {{ stub_status; }}
            }}"""

    def requests(self) -> int:
        return int(self.fetch("/status").splitlines()[2].split()[2])


class PlainProxy(Nginx):
    def __init__(self, cores: list[int], upstream: FixedReply) -> None:
        super().__init__("nginx", cores, upstream.setup)
        self.upstream = upstream

    def site(self) -> str:
        return f"""
            upstream fixed {{
              server 127.0.0.1:{self.upstream.port};
              keepalive 1024;
              keepalive_requests 1000000000;
            }}
            server {{
              {self.listen()}
              location / {{
                proxy_pass {"https" if self.setup.tls else "http"}://fixed;
                proxy_ssl_protocols TLSv1.3;
                proxy_http_version 1.1;
                proxy_set_header Connection "";
                proxy_max_temp_file_size 0;
                proxy_buffer_size 64k;
                proxy_buffers 8 64k;
              }}
            }}"""


class Redis(Server):
    def command(self) -> list[object]:
        address = ["--bind", "127.0.0.1", "--port", self.port]
        return ["redis-server", *address, "--save", "", "--dir", self.folder]

    def answers(self) -> bool:
        return self._ask("PING") == "+PONG"

    def has_buckets(self) -> bool:
        return int(self._ask("EVAL \"return #redis.call('keys', '*bucket*')\" 0")[1:]) > 0

    def _ask(self, command: str) -> str:
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            connection.sendall(command.encode() + b"\r\n")
            return connection.recv(1024).decode().strip()


class Toolgate(Target):
    """With default settings, which include the audit log and metrics."""

    def __init__(
        self,
        name: str,
        cores: list[int],
        upstream: FixedReply,
        program: list[str],
        redis: Redis | None = None,
    ) -> None:
        super().__init__(name, cores, upstream.setup)
        self.admin_port = free_port()
        self.program = program
        self.redis = redis
        self.configuration = self.folder / "toolgate.json"
        self.configuration.write_text(json.dumps(self._settings(upstream)))
        policy = "full-policy.yaml" if self.setup.work.full_policy else "policy.yaml"
        shutil.copy(HERE / policy, self.folder / "policy.yaml")
        if self.setup.work.full_policy:
            pin = [*program, "pin", "accept", "--config", str(self.configuration)]
            subprocess.run(pin, check=True, stdout=subprocess.DEVNULL)

    def _settings(self, upstream: FixedReply) -> dict[str, object]:
        server: dict[str, object] = {"url": upstream.url, "policy": "policy.yaml"}
        settings: dict[str, object] = {
            "listen": f"127.0.0.1:{self.port}",
            "admin": {"listen": f"127.0.0.1:{self.admin_port}"},
            "data": "data",
            "servers": {"shop": server},
        }
        if self.setup.work.credential:
            server["headers"] = {"Authorization": f"Bearer {secrets.token_urlsafe(24)}"}
        if self.setup.tls:
            certificate, key = map(str, self.setup.tls)
            server["ca"] = certificate
            settings["tls"] = {"certificate": certificate, "key": key}
        if self.setup.issuer:
            settings["oidc"] = [self.setup.issuer]
        if self.redis:
            settings["redis"] = f"redis://127.0.0.1:{self.redis.port}"
        return settings

    def command(self) -> list[object]:
        return [*self.program, "run", "--config", self.configuration]

    def tallies(self) -> dict[str, float]:
        return {
            "allowed decisions": self._metric("toolgate_decisions_total", 'outcome="allowed"'),
            "audit records": self._last_audit_number(),
        }

    def check(self) -> None:
        if self._metric("toolgate_upstream_errors_total"):
            raise Invalid(f"{self.name} answered some calls with errors of its own")
        too_much = self.setup.work.call.replace("120", "9000")
        if "Policy violation" not in self.fetch("/mcp", too_much):
            raise Invalid(f"{self.name} does not enforce the argument rule")
        if self.redis and not self.redis.has_buckets():
            raise Invalid(f"{self.name} keeps no bucket in Redis")

    def _metric(self, name: str, label: str = "") -> float:
        lines = fetch(self.admin_port, "/q/metrics").splitlines()
        matching = (line for line in lines if line.startswith(name) and label in line)
        return sum(float(line.split()[-1]) for line in matching)

    def _last_audit_number(self) -> int:
        numbers = [0]
        for file in (self.folder / "data" / "audit").glob("*.jsonl"):
            with file.open("rb") as log:
                log.seek(max(0, file.stat().st_size - 8192))
                numbers += [json.loads(line)["seq"] for line in log.read().split(b"\n")[1:-1]]
        return max(numbers)
