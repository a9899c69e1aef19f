package io.toolgate.cli.risk;

import java.io.PrintWriter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jboss.logmanager.ExtLogRecord;

/**
 * While open, shows what a started server writes to its stderr, which often says why it failed. The
 * transports' warnings are dropped, since the command reports the failure itself.
 */
final class ServerOutput extends Handler implements AutoCloseable {
  private final Logger transports = Logger.getLogger("io.toolgate.upstream");
  private final PrintWriter err;

  ServerOutput(PrintWriter err) {
    this.err = err;
    transports.setUseParentHandlers(false);
    transports.addHandler(this);
  }

  @Override
  @SuppressWarnings("deprecation") // Its replacement needs a whole formatter for the same text.
  public void publish(LogRecord entry) {
    if (entry.getLevel().intValue() == Level.INFO.intValue()) {
      err.println(ExtLogRecord.wrap(entry).getFormattedMessage());
    }
  }

  @Override
  public void flush() {
    err.flush();
  }

  @Override
  public void close() {
    transports.removeHandler(this);
    transports.setUseParentHandlers(true);
  }
}
