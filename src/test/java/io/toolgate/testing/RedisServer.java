package io.toolgate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.jspecify.annotations.Nullable;

/** A real {@code redis-server} on a loopback port, which a test can stall, kill and restart. */
public final class RedisServer implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("Ready to accept connections|\\+monitor");

  private final Path program = Prerequisites.program("redis-server", "valkey-server");
  private final Path folder;
  private final int port = freePort();
  private final List<String> options;
  private final String settings;
  private final @Nullable String password;
  private final Map<String, String> environment;
  private Process process;

  private RedisServer(
      List<String> options,
      String settings,
      @Nullable String password,
      Map<String, String> environment)
      throws IOException {
    this.folder = Files.createTempDirectory("toolgate-redis");
    this.options = options;
    this.settings = settings;
    this.password = password;
    this.environment = environment;
    Files.writeString(
        folder.resolve("redis.conf"),
        (password == null ? "" : "requirepass " + password + "\n") + settings);
    restart();
  }

  /** One that forgets everything when it is killed. The options are {@code redis-server}'s own. */
  public static RedisServer start(String... options) {
    return start(Map.of(), options);
  }

  static RedisServer start(Map<String, String> environment, String... options) {
    try {
      return new RedisServer(List.of(options), "", null, environment);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One with a configuration file, which a sentinel needs, and a default user's password. */
  static RedisServer configured(String settings, String password, String... options) {
    try {
      return new RedisServer(List.of(options), settings, password, Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One with the persistence that the limit promise needs. */
  public static RedisServer startDurable() {
    return start("--appendonly", "yes", "--appendfsync", "always");
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** The one in its configuration file. */
  int tlsPort() {
    return Integer.parseInt(settings.replaceFirst("(?s).*tls-port (\\d+).*", "$1"));
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** Freezes the process: connections stay open, and nothing is answered. */
  public void stall() {
    signal("STOP");
  }

  public void resume() {
    signal("CONT");
  }

  /** {@code kill -9}. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Starts it again on the same port and files, killing it first if it runs. */
  public void restart() {
    kill();
    List<String> command =
        new ArrayList<>(
            List.of(program.toString(), "" + folder.resolve("redis.conf"), "--bind", "127.0.0.1"));
    command.addAll(List.of("--port", "" + port, "--dir", folder.toString(), "--save", ""));
    command.addAll(options);
    Path log = folder.resolve("log");
    try {
      var builder = new ProcessBuilder(command);
      builder.environment().putAll(environment);
      process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      Awaitility.await()
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofSeconds(30))
          .until(() -> !process.isAlive() || READY.matcher(Files.readString(log)).find());
      if (!process.isAlive()) {
        throw new IllegalStateException("redis-server did not start:\n" + Files.readString(log));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs one command. The reply's values come as text, arrays flattened, without nulls. */
  public List<String> command(String... words) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(30_000);
      StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
      for (String word : words) {
        request
            .append('$')
            .append(word.getBytes(UTF_8).length)
            .append("\r\n")
            .append(word)
            .append("\r\n");
      }
      if (password != null) {
        socket.getOutputStream().write(("AUTH " + password + "\r\n").getBytes(UTF_8));
        read(socket.getInputStream(), new ArrayList<>());
      }
      socket.getOutputStream().write(request.toString().getBytes(UTF_8));
      List<String> values = new ArrayList<>();
      read(socket.getInputStream(), values);
      return values;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    kill();
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void read(InputStream in, List<String> values) throws IOException {
    int type = in.read();
    String line = line(in);
    if (type == '-') {
      throw new IllegalStateException(line);
    } else if (type == '*') {
      for (int i = Integer.parseInt(line); i > 0; i--) {
        read(in, values);
      }
    } else if (type != '$') {
      values.add(line);
    } else if (!line.equals("-1")) {
      values.add(new String(in.readNBytes(Integer.parseInt(line)), UTF_8));
      in.skipNBytes(2);
    }
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n' && next >= 0; next = in.read()) {
      line.append((char) next);
    }
    return line.toString().strip();
  }

  private void signal(String name) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("could not send SIG" + name + " to redis-server");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
