package io.toolgate.upstream.connect;

import io.toolgate.upstream.Upstream;
import io.toolgate.upstream.UpstreamSpec;
import io.toolgate.upstream.http.HttpUpstream;
import io.vertx.core.Vertx;

/** Opens servers. */
public final class Upstreams {
  private Upstreams() {}

  /** Connects to nothing and starts nothing until the upstream is used. */
  public static Upstream open(Vertx vertx, String name, UpstreamSpec spec) {
    if (spec instanceof UpstreamSpec.Http http) {
      return new HttpUpstream(vertx, name, http);
    }
    throw new IllegalArgumentException("server " + name + " needs a URL");
  }
}
