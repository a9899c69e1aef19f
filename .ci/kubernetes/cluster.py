"""A real kube-apiserver and etcd, on loopback and without nodes."""

import json
import secrets
import subprocess
from contextlib import contextmanager

from local import accepts, free_port, require, running, wait_until

# Stands for the Prometheus Operator's definition, so a PodMonitor's fields go unchecked.
POD_MONITORS = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: podmonitors.monitoring.coreos.com}
spec:
  group: monitoring.coreos.com
  scope: Namespaced
  names: {kind: PodMonitor, plural: podmonitors}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
"""

RESTRICTED_NAMESPACE = """
apiVersion: v1
kind: Namespace
metadata:
  name: restricted
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default}
"""


class Cluster:
    def __init__(self, folder, port, token):
        # Its own empty kubeconfig keeps kubectl away from the developer's clusters.
        (folder / "kubeconfig").touch()
        self._kubectl = [
            "kubectl",
            f"--kubeconfig={folder}/kubeconfig",
            f"--cache-dir={folder}/cache",
            f"--server=https://127.0.0.1:{port}",
            f"--certificate-authority={folder}/apiserver.crt",
            f"--token={token}",
            "--namespace=restricted",
            "--warnings-as-errors",
        ]

    def attempt(self, *words, stdin=""):
        return subprocess.run([*self._kubectl, *words], input=stdin, text=True, capture_output=True)

    def kubectl(self, *words, stdin=""):
        result = self.attempt(*words, stdin=stdin)
        require(result.returncode == 0, f"kubectl {' '.join(words)}: {result.stderr}")
        return result.stdout

    def admit(self, manifests):
        """The objects as the server would store them. The profile is enforced on pods alone."""
        dry_run = ["apply", "--dry-run=server", "--validate=strict", "--output=json", "-f", "-"]
        objects = json.loads(self.kubectl(*dry_run, stdin=manifests))["items"]
        for workload in objects:
            if "template" in workload.get("spec", {}):
                self.kubectl(*dry_run, stdin=json.dumps(_pod_of(workload["spec"])))
        return objects


def _pod_of(workload):
    spec = workload["template"]["spec"]
    claims = [claim["metadata"]["name"] for claim in workload.get("volumeClaimTemplates", [])]
    disks = [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in claims]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "pod"},
        "spec": {**spec, "volumes": spec["volumes"] + disks},
    }


@contextmanager
def start(folder):
    folder.mkdir(mode=0o700)
    token, port = secrets.token_hex(16), free_port()
    clients, peers = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    (folder / "tokens").write_text(f"{token},check,check,system:masters\n")
    subprocess.run(["openssl", "genrsa", "-out", folder / "key"], check=True, capture_output=True)
    etcd = [
        "etcd",
        f"--data-dir={folder}/etcd",
        f"--listen-client-urls={clients}",
        f"--advertise-client-urls={clients}",
        f"--listen-peer-urls={peers}",
        f"--initial-advertise-peer-urls={peers}",
        f"--initial-cluster=default={peers}",
        "--unsafe-no-fsync",
    ]
    api_server = [
        "kube-apiserver",
        f"--etcd-servers={clients}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={port}",
        f"--cert-dir={folder}",
        f"--token-auth-file={folder}/tokens",
        "--authorization-mode=RBAC",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--service-account-issuer=https://127.0.0.1",
        f"--service-account-key-file={folder}/key",
        f"--service-account-signing-key-file={folder}/key",
    ]
    with running(etcd, folder / "etcd.log"), running(api_server, folder / "api.log") as server:
        cluster = Cluster(folder, port, token)
        wait_until(
            "the API server is ready",
            lambda: accepts(port) and cluster.attempt("get", "--raw=/readyz").returncode == 0,
            server,
        )
        cluster.kubectl("create", "-f", "-", stdin=RESTRICTED_NAMESPACE + "---" + POD_MONITORS)
        wait_until(
            "PodMonitors are served",
            lambda: cluster.attempt("get", "podmonitors").returncode == 0,
            server,
        )
        careless = cluster.attempt("run", "careless", "--image=careless", "--dry-run=server")
        require("violates PodSecurity" in careless.stderr, "the restricted profile is not enforced")
        yield cluster
