package io.toolgate.upstream.http;

import io.toolgate.upstream.UpstreamException;
import io.toolgate.upstream.UpstreamHealth;
import org.jboss.logging.Logger;

/** Remembers whether a server answers, and logs each change once rather than each failure. */
final class HealthRecord {
  private static final Logger LOG = Logger.getLogger(HealthRecord.class);
  private static final UpstreamHealth ANSWERING = UpstreamHealth.up("answering");

  private final String server;
  private volatile UpstreamHealth current = UpstreamHealth.UNUSED;

  HealthRecord(String server) {
    this.server = server;
  }

  UpstreamHealth current() {
    return current;
  }

  void answered() {
    UpstreamHealth.Status before = current.status();
    if (before != UpstreamHealth.Status.UP) {
      current = ANSWERING;
      if (before == UpstreamHealth.Status.DOWN) {
        LOG.infof("server %s answers again", server);
      }
    }
  }

  void failed(UpstreamException failure) {
    if (current.status() != UpstreamHealth.Status.DOWN) {
      LOG.warnf("server %s: %s", server, failure.forOperator());
    }
    current = UpstreamHealth.down(failure.getMessage());
  }
}
