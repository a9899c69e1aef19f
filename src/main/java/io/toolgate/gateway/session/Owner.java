package io.toolgate.gateway.session;

import io.toolgate.json.JsonText;

/** Whom a session, round or task belongs to. */
public record Owner(String identity, String server) {
  /** Unambiguous whatever the names hold. */
  String key() {
    return JsonText.quote(identity) + JsonText.quote(server);
  }
}
