package io.toolgate.cli.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings that have a flag. They stay text here: the file's reader checks them too. */
final class SettingOptions {
  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where agents connect (default: 127.0.0.1:8080).")
  @Nullable String listen;

  @Option(
      names = "--admin-listen",
      paramLabel = "HOST:PORT",
      description = "Where operators connect, or off (default: 127.0.0.1:9000; off with --stdio).")
  @Nullable String adminListen;

  @Option(
      names = "--probe-listen",
      paramLabel = "HOST:PORT",
      description = "Health and metrics alone (default: off).")
  @Nullable String probeListen;

  @Option(
      names = "--public-url",
      paramLabel = "URL",
      description = "The gateway's address from outside, behind an ingress.")
  @Nullable String publicUrl;

  @Option(
      names = "--tls-certificate",
      paramLabel = "FILE",
      description = "Serve agents over TLS with this PEM certificate chain.")
  @Nullable String tlsCertificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's PEM private key.")
  @Nullable String tlsKey;

  @Option(
      names = "--allowed-hosts",
      paramLabel = "HOST,...",
      description = "Further Host headers to accept.")
  List<String> allowedHosts = new ArrayList<>();

  @Option(
      names = "--allowed-origins",
      paramLabel = "ORIGIN,...",
      description = "Web origins that may call.")
  List<String> allowedOrigins = new ArrayList<>();

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The audit log, state and secrets (default: the user's XDG state folder).")
  @Nullable String data;

  @Option(names = "--redis", paramLabel = "URL", description = "Share state between replicas.")
  @Nullable String redis;

  @Option(
      names = "--redis-ca",
      paramLabel = "FILE",
      description = "PEM certificates to trust for Redis.")
  @Nullable String redisCa;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "Keeps deployments that share a store apart (default: default).")
  @Nullable String namespace;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long a server may take over a request (default: 5m).")
  @Nullable String timeout;

  @Option(
      names = "--max-request-size",
      paramLabel = "SIZE",
      description = "The largest request (default: 16MiB).")
  @Nullable String maxRequestSize;

  @Option(
      names = "--log-format",
      paramLabel = "text|json",
      description = "How to write the log (default: text).")
  @Nullable String logFormat;

  @Option(names = "--audit-stdout", description = "Write audit records to standard output too.")
  @Nullable Boolean auditStdout;

  @Option(names = "--shadow", description = "Record what the policy would do, and block nothing.")
  @Nullable Boolean shadow;

  @Option(names = "--fail-open", description = "Let limited calls through while the store is down.")
  @Nullable Boolean failOpen;

  @Option(
      names = "--allow-anonymous",
      description = "Needed to listen beyond loopback without identities.")
  @Nullable Boolean allowAnonymous;

  /** The flags that were given, by their key in a configuration file. */
  Map<String, String> byKey() {
    Map<String, @Nullable Object> all = new HashMap<>();
    all.put("listen", listen);
    all.put("admin.listen", adminListen);
    all.put("probe_listen", probeListen);
    all.put("public_url", publicUrl);
    all.put("tls.certificate", tlsCertificate);
    all.put("tls.key", tlsKey);
    all.put("allowed_hosts", allowedHosts.isEmpty() ? null : String.join(",", allowedHosts));
    all.put("allowed_origins", allowedOrigins.isEmpty() ? null : String.join(",", allowedOrigins));
    all.put("data", data);
    all.put("redis", redis);
    all.put("redis_ca", redisCa);
    all.put("namespace", namespace);
    all.put("timeout", timeout);
    all.put("max_request_size", maxRequestSize);
    all.put("log_format", logFormat);
    all.put("audit.stdout", auditStdout);
    all.put("shadow", shadow);
    all.put("fail_open", failOpen);
    all.put("allow_anonymous", allowAnonymous);
    Map<String, String> given = new HashMap<>();
    all.forEach(
        (key, value) -> {
          if (value != null) {
            given.put(key, value.toString());
          }
        });
    return given;
  }
}
