package io.toolgate.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Reply;

/** Assertions on an exchange that a {@link Relay} reports as failed. */
public final class Failures {
  private Failures() {}

  public static void assertUnsent(Reply reply, String reason) {
    assertFailed(reply, reason, false);
  }

  public static void assertFailedAfterSending(Reply reply, String reason) {
    assertFailed(reply, reason, true);
  }

  private static void assertFailed(Reply reply, String reason, boolean sent) {
    assertThat(reply.status()).isEqualTo(Relay.FAILED);
    assertThat(reply.json().path("operator").asText()).contains(reason);
    assertThat(reply.json().path("message").asText()).doesNotContain("127.0.0.1");
    assertThat(reply.json().path("sent").asBoolean()).as("sent").isEqualTo(sent);
  }
}
