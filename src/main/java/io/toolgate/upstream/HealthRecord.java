package io.toolgate.upstream;

import org.jboss.logging.Logger;

/** Remembers whether a server answers, and logs each change once rather than each failure. */
public final class HealthRecord {
  private static final Logger LOG = Logger.getLogger(HealthRecord.class);
  private static final UpstreamHealth ANSWERING = UpstreamHealth.up("answering");

  private final String server;
  private volatile UpstreamHealth current = UpstreamHealth.UNUSED;

  public HealthRecord(String server) {
    this.server = server;
  }

  public UpstreamHealth current() {
    return current;
  }

  public void answered() {
    UpstreamHealth.Status before = current.status();
    if (before != UpstreamHealth.Status.UP) {
      current = ANSWERING;
      if (before == UpstreamHealth.Status.DOWN) {
        LOG.infof("server %s answers again", server);
      }
    }
  }

  public void failed(UpstreamException failure) {
    if (current.status() != UpstreamHealth.Status.DOWN) {
      LOG.warnf("server %s: %s", server, failure.forOperator());
    }
    current = UpstreamHealth.down(failure.getMessage());
  }
}
