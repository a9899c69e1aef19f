package io.toolgate.admin;

import io.toolgate.approval.Approvals;
import io.toolgate.audit.AuditLog;
import io.toolgate.config.Configuration;
import io.toolgate.identity.AdminUsers;
import io.toolgate.json.JsonValue;
import io.toolgate.store.StateStore;
import io.toolgate.upstream.UpstreamHealth;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The running parts that the admin port shows. Its methods are called on event loops. */
public interface AdminBackend {
  /** Why this process should get no traffic now, as short phrases; empty when it is ready. */
  List<String> reasonsNotReady();

  Path dataFolder();

  StateStore store();

  Approvals approvals();

  AuditLog audit();

  /** Empty under {@code toolgate console}, which has a data folder and nothing else. */
  Optional<Gateway> gateway();

  default AdminUsers adminUsers() {
    return gateway().map(gateway -> gateway.configuration().adminUsers()).orElse(AdminUsers.NONE);
  }

  /** What only a running gateway knows. Server names come from {@link #configuration}. */
  interface Gateway {
    /** The snapshot in force. */
    Configuration configuration();

    UpstreamHealth health(String server);

    /** The server's tool definitions, before any policy or pin is applied. */
    Future<List<JsonValue>> tools(String server);

    /** The JSON text with the configuration's secrets masked. */
    String withoutSecrets(String json);
  }
}
