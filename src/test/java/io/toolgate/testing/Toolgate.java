package io.toolgate.testing;

import static io.toolgate.testing.Async.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A toolgate process, seen from outside. Closing it kills it and all its children.
 *
 * <pre>{@code
 * try (var server = RecordingServer.start().tools("a");
 *     var gateway = Toolgate.serve("--policy", policy, "--upstream", server.url())) {
 *   gateway.agent().call("a", "{}");
 * }
 * Toolgate.run("check", policy).exitCode();
 * }</pre>
 */
public final class Toolgate implements AutoCloseable {
  public static final String ADMIN_TOKEN = "admin-token-for-tests-0123456789abcdef0123456789";

  private static final Duration START_UP = Duration.ofMinutes(2);
  private static final Set<Toolgate> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Toolgate::close)));
  }

  private final Process process;
  private final Path home;
  private final Path data;
  private final Set<ProcessHandle> children = ConcurrentHashMap.newKeySet();

  Toolgate(Process process, Path home, Path data) {
    this.process = process;
    this.home = home;
    this.data = data;
    RUNNING.add(this);
  }

  /** Any command line; the arguments may be paths, addresses or text. */
  public static Launch command(Object... arguments) {
    return new Launch(words(arguments));
  }

  /** Runs a one-shot command to its end. */
  public static Launch.Result run(Object... arguments) {
    return command(arguments).run();
  }

  /** Starts {@code toolgate run} with these options and waits until it serves. */
  public static Toolgate serve(Object... options) {
    return command("run").with(words(options)).serve();
  }

  /** The agents' endpoint, {@code /mcp}. */
  public URI mcp() {
    return URI.create(awaitOutput("toolgate is listening on (https?://[^/\\s]+)/") + "/mcp");
  }

  public URI mcp(String server) {
    return URI.create(mcp() + "/" + server);
  }

  /** The admin port's origin, with no trailing slash. */
  public URI admin() {
    return URI.create(awaitOutput("admin port on (https?://[^/\\s]+:\\d+)\\D"));
  }

  public Agent agent() {
    return Agent.at(mcp());
  }

  public Agent agent(String server) {
    return Agent.at(mcp(server));
  }

  public Path data() {
    return data;
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String stdout() {
    return Folders.read(home.resolve("stdout"));
  }

  public String stderr() {
    return Folders.read(home.resolve("stderr"));
  }

  /** Waits until stdout or stderr matches, and returns the match's last group. */
  public String awaitOutput(String regex) {
    Matcher matcher = Pattern.compile(regex).matcher("");
    eventually()
        .atMost(START_UP)
        .until(() -> !isAlive() || matcher.reset(stdout() + stderr()).find());
    if (!matcher.reset(stdout() + stderr()).find()) {
      throw new AssertionError("toolgate ended without printing " + regex + "\n" + stderr());
    }
    return matcher.group(matcher.groupCount());
  }

  /** The Prometheus page. */
  public String metrics() {
    return Agent.at(admin().resolve("/q/metrics"))
        .header("Accept", "text/plain")
        .send("GET", new byte[0])
        .body();
  }

  /** The sum of the series with this name and these labels, given as name, value, name, value. */
  public double metric(String name, String... labels) {
    Stream<String> series =
        metrics()
            .lines()
            .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "));
    for (int i = 0; i < labels.length; i += 2) {
      String label = labels[i] + "=\"" + labels[i + 1] + "\"";
      series = series.filter(line -> line.contains("{" + label) || line.contains("," + label));
    }
    return series
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  /** The whole lines of the audit log, file by file. */
  public List<JsonNode> audit() {
    try (Stream<Path> files = Files.list(data.resolve("audit"))) {
      return files
          .filter(file -> file.toString().endsWith(".jsonl"))
          .sorted()
          .map(Folders::read)
          .flatMap(text -> text.substring(0, text.lastIndexOf('\n') + 1).lines())
          .map(Json::parse)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes one line to the process's standard input. */
  public void writeLine(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGTERM and returns at once. */
  public void terminate() {
    process.descendants().forEach(children::add);
    process.toHandle().destroy();
  }

  /** Sends SIGKILL to toolgate alone and waits for its end. The data folder stays until close. */
  public void kill() {
    process.descendants().forEach(children::add);
    process.toHandle().destroyForcibly();
    awaitExit();
  }

  public int awaitExit() {
    eventually().atMost(START_UP).until(() -> !process.isAlive());
    return process.exitValue();
  }

  @Override
  public void close() {
    kill();
    children.forEach(ProcessHandle::destroyForcibly);
    Folders.delete(home);
    RUNNING.remove(this);
  }

  private static List<String> words(Object... arguments) {
    return Arrays.stream(arguments).map(String::valueOf).toList();
  }
}
