package io.toolgate.identity;

import io.toolgate.policy.Rules;
import java.util.Map;

/**
 * One way in which an identity may use a server.
 *
 * @param rules the server's policy, narrowed by the grant's own if it has one
 * @param headers upstream headers that replace the server's of the same name
 */
public record Grant(Rules rules, Map<String, String> headers) {
  public Grant {
    headers = Map.copyOf(headers);
  }

  /** Header values are credentials. */
  @Override
  public String toString() {
    return "Grant[" + rules.digest() + ", headers=" + headers.keySet() + "]";
  }
}
