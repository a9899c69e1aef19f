package io.toolgate.pin;

import io.toolgate.json.CanonicalJson;
import io.toolgate.json.JsonEdit;
import io.toolgate.json.JsonValue;
import io.toolgate.policy.Category;

/**
 * One reviewed tool.
 *
 * @param digest derived from the definition and never stored, so that what a reviewer reads in the
 *     lock file is what is enforced
 */
public record Pin(String name, Category category, JsonValue definition, String digest) {
  /** Meant for client software rather than the model, and often different on every listing. */
  private static final String UNPINNED = "_meta";

  static Pin of(String name, Category category, JsonValue tool) {
    JsonValue definition = pinnedPart(tool).detached();
    return new Pin(name, category, definition, digestOf(definition));
  }

  /** The SHA-256 of everything that pinning covers, whatever the key order and spacing. */
  public static String digestOf(JsonValue tool) {
    return CanonicalJson.digest(tool, UNPINNED);
  }

  static JsonValue pinnedPart(JsonValue tool) {
    return JsonEdit.remove(tool, UNPINNED);
  }
}
