package io.toolgate.cli.risk;

import java.io.PrintWriter;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jboss.logmanager.ExtLogRecord;

/**
 * While open, shows what a started server writes to its stderr, which often says why it failed.
 * Other log entries are dropped, since the command reports a failure itself.
 */
final class ServerOutput extends Handler implements AutoCloseable {
  private static final String TRANSPORTS = "io.toolgate.upstream";

  private final Logger root = Logger.getLogger("");
  private final List<Handler> usual = List.of(root.getHandlers());
  private final PrintWriter err;

  ServerOutput(PrintWriter err) {
    this.err = err;
    usual.forEach(root::removeHandler);
    root.addHandler(this);
  }

  @Override
  @SuppressWarnings("deprecation") // Its replacement needs a whole formatter for the same text.
  public void publish(LogRecord entry) {
    boolean fromServer = String.valueOf(entry.getLoggerName()).startsWith(TRANSPORTS);
    if (fromServer && entry.getLevel().intValue() == Level.INFO.intValue()) {
      err.println(ExtLogRecord.wrap(entry).getFormattedMessage());
    }
  }

  @Override
  public void flush() {
    err.flush();
  }

  @Override
  public void close() {
    root.removeHandler(this);
    usual.forEach(root::addHandler);
  }
}
