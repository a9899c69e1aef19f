package io.toolgate.fatal;

import static io.toolgate.testing.Async.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.sun.jdi.ThreadReference;
import io.toolgate.config.Workspace;
import io.toolgate.testing.Agent;
import io.toolgate.testing.Launch;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class FatalIT {
  private static final String INITIALIZE =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",\
      "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}""";

  /** It outlives its pipes, and wakes their readers once the file $0 is there. */
  private static final String STUBBORN_SERVER =
      "trap '' PIPE; echo started as $$ >&2; until [ -e $0 ]; do sleep 0.1; done; echo .; echo . >&2; exec sleep 600";

  private static final Set<String> OF_THE_JVM =
      Set.of(
          "Reference Handler",
          "Finalizer",
          "Signal Dispatcher",
          "Notification Thread",
          "Common-Cleaner",
          "process reaper");

  private Workspace workspace;

  @BeforeEach
  void prepare(@TempDir Path folder) {
    workspace = Workspace.in(folder);
  }

  /** The threads are those of a running gateway, so a new one is tried without being named here. */
  @TestFactory
  Stream<DynamicTest> anErrorOnAnyThreadEndsTheProcessAndItsServer() throws Exception {
    assumeTrue(isJar(), "the binary has no debugger");
    Set<String> kinds = new TreeSet<>();
    try (Toolgate gateway = start(true);
        var debugger = new Debugger(gateway)) {
      debugger.threads().forEach(thread -> kinds.add(kind(thread)));
    }
    kinds.removeAll(OF_THE_JVM);
    // A library's, which clears weak references. It catches everything and goes on.
    kinds.remove("Reference Reaper");
    assertThat(kinds).contains("toolgate-reload", "toolgate-stdin", "toolgate-child-stdout");

    return kinds.stream()
        .map(kind -> dynamicTest(kind, () -> assertEnds(kind, OutOfMemoryError.class)));
  }

  @Test
  void soDoesAnExceptionThatEndsALoop() throws Exception {
    assumeTrue(isJar(), "the binary has no debugger");
    assertEnds("toolgate-stdin", ArithmeticException.class);
  }

  @Test
  void anErrorIsNotLostInAFutureAChannelOrATimer() throws Exception {
    assumeTrue(isJar(), "the binary has no debugger");
    try (var server = RecordingServer.start().tools("read");
        Toolgate gateway =
            Debugger.allowedFor(
                    Toolgate.command("run", "--policy", policy(), "--upstream", server.url()))
                .serve();
        var debugger = new Debugger(gateway)) {
      Runnable call = () -> gateway.agent().call("read");
      Runnable list = () -> gateway.agent().listTools();
      Agent admin =
          Agent.at(gateway.admin().resolve("/api/v1/blocks")).bearer(Toolgate.ADMIN_TOKEN);
      Runnable ask = () -> admin.send("GET", new byte[0]);
      Map<String, Runnable> places = new LinkedHashMap<>();
      places.put("gateway.http.PipeliningLimit.channelRead", call);
      places.put("gateway.stage.Identify.apply", call);
      places.put("decision.Decider.decide", call);
      places.put("upstream.http.Connection.channelRead", call);
      places.put("gateway.filter.FilterLists.apply", list);
      places.put("gateway.call.OpenCalls.sweep", () -> {});
      places.put("upstream.http.ConnectionPool.sweep", call);
      places.put("store.local.LocalBlocks.list", () -> {});
      places.put("admin.api.BlocksResource.listBlocks", ask);
      // So that the classes are loaded.
      assertThat(gateway.agent().call("read").outcome()).isEqualTo("allowed");
      assertThat(admin.send("GET", new byte[0]).status()).isEqualTo(200);
      debugger.skipTheEnding();

      for (Map.Entry<String, Runnable> place : places.entrySet()) {
        String name = "io.toolgate." + place.getKey();
        int dot = name.lastIndexOf('.');
        debugger.throwAndAwaitEnding(
            name.substring(0, dot), name.substring(dot + 1), place.getValue());
      }
    }
  }

  @Test
  void theBinaryEndsAtOnceWhenItsHeapIsFull() {
    assumeFalse(isJar(), "the jar leaves this to an option of java");
    Path large =
        workspace.write(
            "large.yaml",
            IntStream.range(0, 100_000)
                .mapToObj(i -> "  tool_" + i + ": {}\n")
                .collect(Collectors.joining("", "version: '1'\ndefault: deny\ntools:\n", "")));

    Launch.Result result =
        Toolgate.command("run", "--stdio", "--policy", large, "--", "cat").maxHeap("16m").run();

    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.err()).contains("OutOfMemoryError");
    assertThat(result.out()).isEmpty();
  }

  private void assertEnds(String kind, Class<? extends Throwable> failure) throws Exception {
    boolean stdio = kind.startsWith("toolgate-std");
    try (Toolgate gateway = start(stdio);
        var debugger = new Debugger(gateway)) {
      long server = Long.parseLong(gateway.awaitOutput("started as (\\d+)"));
      List<URI> ports = stdio ? List.of() : List.of(gateway.mcp(), gateway.admin());
      ThreadReference thread =
          debugger.threads().stream()
              .filter(one -> kind(one).equals(kind))
              .findFirst()
              .orElseThrow();
      String name = thread.name();

      debugger.throwIn(thread, failure);

      workspace.write("wake", "");
      eventually().until(() -> wake(gateway, ports));
      if (kind.equals("main")) {
        // It only waits for the time to stop, so it can still drain, and reports like a command.
        assertThat(gateway.awaitExit()).isNotZero();
      } else {
        assertThat(gateway.awaitExit()).as(gateway.stderr()).isEqualTo(3);
        assertThat(gateway.stderr())
            .contains("FATAL toolgate ends after a failure on thread " + name);
      }
      eventually().until(() -> hasEnded(server));
    }
  }

  /** A thread that waits in the operating system meets the error when it comes back. */
  private static boolean wake(Toolgate gateway, List<URI> ports) {
    try {
      if (ports.isEmpty()) {
        gateway.writeLine("not JSON, which gets an answer");
      }
      for (URI port : ports) {
        new Socket(port.getHost(), port.getPort()).close();
      }
    } catch (IOException | UncheckedIOException ended) {
      // As it should.
    }
    return !gateway.isAlive();
  }

  /** In a container, nobody may collect an orphan's exit code. */
  private static boolean hasEnded(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty();
  }

  private Toolgate start(boolean stdio) throws IOException {
    Files.deleteIfExists(workspace.folder().resolve("wake"));
    Launch launch = Debugger.allowedFor(Toolgate.command("run", "--policy", policy()));
    List<String> server =
        List.of("--", "sh", "-c", STUBBORN_SERVER, workspace.folder().resolve("wake").toString());
    Toolgate gateway;
    if (stdio) {
      gateway =
          launch.with(List.of("--stdio", "--admin-listen", "127.0.0.1:0")).with(server).start();
      gateway.admin();
      gateway.writeLine(INITIALIZE);
    } else {
      gateway = launch.with(server).serve();
      gateway.agent().post(INITIALIZE);
    }
    gateway.awaitOutput("started as");
    gateway.metrics();
    return gateway;
  }

  private Path policy() {
    return workspace.folder().resolve("read.yaml");
  }

  private static String kind(ThreadReference thread) {
    return thread.name().replaceAll("[- #]*(\\(pid )?\\d+\\)?$", "");
  }

  private static boolean isJar() {
    return Launch.executable().toString().endsWith(".jar");
  }
}
