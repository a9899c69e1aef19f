package io.toolgate.store.local;

import static java.util.Objects.requireNonNull;

import io.toolgate.store.backend.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteJDBCLoader;

/** An open database file with its prepared statements. For one thread. */
final class Sqlite {
  private static final Logger LOG = Logger.getLogger(Sqlite.class);

  /** How long to wait for another process's transaction. */
  private static final Duration BUSY_TIMEOUT = Duration.ofSeconds(5);

  @FunctionalInterface
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;

  /** Bounded, since every statement's text is a constant. */
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  private Sqlite(Connection connection) {
    this.connection = connection;
  }

  static Sqlite open(Path file) throws SQLException, IOException {
    if (Files.notExists(file)) {
      // An empty file is an empty database, and SQLite gives its journal the same permissions.
      PrivateFiles.createOnce(file, new byte[0]);
    }
    loadLibrary(requireNonNull(file.toAbsolutePath().getParent()));
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout((int) BUSY_TIMEOUT.toMillis());
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setGetGeneratedKeys(false);
    Sqlite sqlite = new Sqlite(config.createConnection("jdbc:sqlite:" + file.toUri()));
    try {
      sqlite.useWriteAheadLog();
      Schema.prepare(sqlite);
      return sqlite;
    } catch (SQLException | RuntimeException e) {
      sqlite.close();
      throw e;
    }
  }

  /** The number of rows changed. */
  int update(String sql, Object... parameters) throws SQLException {
    return bind(sql, parameters).executeUpdate();
  }

  <T> List<T> query(RowReader<T> reader, String sql, Object... parameters) throws SQLException {
    try (ResultSet rows = bind(sql, parameters).executeQuery()) {
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(reader.read(rows));
      }
      return results;
    }
  }

  long number(String sql, Object... parameters) throws SQLException {
    return query(row -> row.getLong(1), sql, parameters).get(0);
  }

  void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("closing the state database failed", e);
    }
  }

  private PreparedStatement bind(String sql, Object[] parameters) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  /** When two processes switch a new file at once, SQLite refuses one without waiting. */
  private void useWriteAheadLog() throws SQLException {
    long giveUpAt = System.nanoTime() + BUSY_TIMEOUT.toNanos();
    while (true) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("PRAGMA journal_mode = WAL");
        return;
      } catch (SQLException e) {
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code
            || System.nanoTime() - giveUpAt > 0) {
          throw e;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
      }
    }
  }

  /**
   * The driver unpacks its library to a temporary folder and leaves it there if the process is
   * killed. A container may have no such folder, so it goes beside the database, until it is
   * loaded.
   */
  private static synchronized void loadLibrary(Path stateFolder) throws IOException {
    String property = "org.sqlite.tmpdir";
    if (System.getProperty(property) != null) {
      return;
    }
    Path folder = Files.createTempDirectory(stateFolder, ".library");
    System.setProperty(property, folder.toString());
    try {
      SQLiteJDBCLoader.initialize();
    } catch (Exception e) {
      // The data folder may be mounted noexec. The driver tries again when it connects.
      LOG.debug("SQLite's library did not load from the data folder", e);
    } finally {
      System.setProperty(property, System.getProperty("java.io.tmpdir"));
      try (Stream<Path> files = Files.list(folder)) {
        files.forEach(unpacked -> unpacked.toFile().delete());
      }
      folder.toFile().delete();
    }
  }
}
