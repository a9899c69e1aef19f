package io.toolgate.dryrun;

import io.toolgate.json.JsonValue;
import org.jspecify.annotations.Nullable;

/** A caller and the server that it calls. What is left out is inherited, or is the only choice. */
public record Who(@Nullable String server, @Nullable String identity, @Nullable JsonValue claims) {
  public static final Who UNNAMED = new Who(null, null, null);

  /** Identity and claims are inherited together, since one person's claims are not another's. */
  public Who orElse(Who outer) {
    Who caller = identity != null || claims != null ? this : outer;
    return new Who(server != null ? server : outer.server, caller.identity, caller.claims);
  }
}
