package io.toolgate.config.access;

import io.toolgate.identity.Caller;
import io.toolgate.identity.ClaimRule;
import io.toolgate.identity.Grant;
import io.toolgate.identity.Identities;
import io.toolgate.identity.Issuer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Somebody whom a configuration gives grants.
 *
 * @param name an identity's, or for all subjects with a claim, one like {@code corp:groups=sales}
 */
public record Holder(String name, boolean isClaim, Map<String, List<Grant>> grantsByServer) {

  /** By name: the identities in the order of the file, then the claims. */
  static Map<String, Holder> all(Identities identities) {
    Map<String, Holder> holders = new LinkedHashMap<>();
    for (String name : identities.names()) {
      holders.put(name, of(identities.named(name).orElseThrow()));
    }
    for (Issuer issuer : identities.issuers()) {
      claims(issuer)
          .forEach(
              (claim, grants) -> {
                String name = issuer.identityOf(claim);
                holders.put(name, new Holder(name, true, grants));
              });
    }
    return holders;
  }

  static Holder of(Caller caller) {
    return new Holder(caller.name(), false, caller.grantsByServer());
  }

  /** The grants for each value of each claim, however the file groups them. */
  public static Map<String, Map<String, List<Grant>>> claims(Issuer issuer) {
    Map<String, Map<String, List<Grant>>> byClaim = new TreeMap<>();
    for (ClaimRule rule : issuer.rules()) {
      for (String value : rule.values()) {
        Map<String, List<Grant>> grants =
            byClaim.computeIfAbsent(rule.claim() + "=" + value, none -> new HashMap<>());
        rule.grants()
            .forEach(
                (server, more) ->
                    grants.computeIfAbsent(server, none -> new ArrayList<>()).addAll(more));
      }
    }
    return byClaim;
  }

  List<Grant> grants(String server) {
    return grantsByServer.getOrDefault(server, List.of());
  }
}
