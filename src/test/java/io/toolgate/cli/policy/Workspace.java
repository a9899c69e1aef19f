package io.toolgate.cli.policy;

import io.toolgate.crypto.Digests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder with a policy, a grant's policy, a configuration and a tool list. */
final class Workspace {
  private final Path folder;

  Workspace(Path folder) {
    this.folder = folder;
    write(
        "policy.yaml",
        """
        version: "1"
        default: deny
        tools:
          read: {}
          refund:
            deny_if:
              - conditions: [{path: args.amount, op: gt, value: 5000}]
            require_approval_if:
              - conditions: [{path: args.amount, op: gt, value: 500}]
            limits:
              - {max: 1000, window: day, reset: calendar, increment_from: args.amount}
        """);
    write("read-only.yaml", "{version: 1, default: deny, tools: {read: {}}}");
    write(
        "toolgate.yaml",
        """
        servers:
          shop: {url: "http://127.0.0.1:1/mcp", policy: policy.yaml}
          other: {url: "http://127.0.0.1:1/mcp", policy: read-only.yaml}
        identities:
          reader: {token_sha256: "%s", grants: {shop: {policy: read-only.yaml}}}
        oidc:
          - issuer: https://login.example.com
            audience: https://gateway.example.com
            grants:
              - {claim: groups, value: interns, grants: {shop: {policy: read-only.yaml}}}
              - {claim: groups, value: finance, grants: {shop: {}}}
        """
            .formatted(Digests.sha256Hex("reader")));
    write(
        "tools.json",
        """
        {"tools": [{"name": "read"}, {"name": "delete_user"},
          {"name": "refund", "inputSchema": {"properties": {"amounts": {"type": "number"}}}}]}
        """);
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  Path write(String name, String text) {
    try {
      return Files.writeString(file(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
