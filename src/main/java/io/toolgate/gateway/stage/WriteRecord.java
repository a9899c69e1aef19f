package io.toolgate.gateway.stage;

import io.toolgate.gateway.call.Call;
import io.toolgate.gateway.call.Ledger;
import io.toolgate.gateway.call.Refusal;
import io.toolgate.gateway.call.Stage;
import io.toolgate.gateway.call.Step;
import io.vertx.core.Future;

/** No call reaches a server before its audit record has reached the operating system. */
public final class WriteRecord implements Stage {
  private static final Refusal UNWRITABLE =
      Refusal.denied(
          "audit", "the audit log cannot be written, so no call is let through. Try again later.");

  private final Ledger ledger;

  public WriteRecord(Ledger ledger) {
    this.ledger = ledger;
  }

  @Override
  public Future<Step> apply(Call call) {
    return ledger
        .admit(call)
        .transform(written -> written.succeeded() ? PROCEED : UNWRITABLE.now());
  }
}
