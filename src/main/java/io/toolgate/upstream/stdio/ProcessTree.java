package io.toolgate.upstream.stdio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A child and all that it started. Once a process has exited, nothing links it to its children. So
 * on Linux the child leads a session, which its offspring stay in; elsewhere they are noted while
 * the child lives. For one thread, and it blocks.
 */
final class ProcessTree {
  private static final Duration TIME_TO_NOTICE_EOF = Duration.ofSeconds(1);
  private static final Duration TIME_TO_TERMINATE = Duration.ofSeconds(2);
  private static final long POLL_MILLIS = 25;
  private static final int STATE = 0;
  private static final int SESSION = 3;

  private final Process child;
  private final boolean leadsSession;
  private final Set<ProcessHandle> members = new HashSet<>();

  ProcessTree(Process child, boolean leadsSession) {
    this.child = child;
    this.leadsSession = leadsSession;
    members.add(child.toHandle());
  }

  /** The program that runs a command in a session of its own, where sessions can be listed. */
  static Optional<Path> setsid() {
    return Stream.of(Path.of("/usr/bin/setsid"), Path.of("/bin/setsid"))
        .filter(program -> Files.isExecutable(program) && Files.exists(Path.of("/proc/self/stat")))
        .findFirst();
  }

  Process child() {
    return child;
  }

  /** To be called now and then while the child runs. */
  void watch() {
    if (!leadsSession) {
      survey();
    }
  }

  /** Closes the child's input, then terminates, then kills whatever is left. */
  void stop(Runnable closeInput) throws InterruptedException {
    survey();
    closeInput.run();
    child.waitFor(TIME_TO_NOTICE_EOF.toMillis(), TimeUnit.MILLISECONDS);
    survey();
    members.forEach(ProcessHandle::destroy);
    awaitExit();
    survey();
    members.forEach(ProcessHandle::destroyForcibly);
    awaitExit();
  }

  private void survey() {
    members.removeIf(process -> !isRunning(process));
    for (ProcessHandle member : List.copyOf(members)) {
      if (member.parent().filter(members::contains).isEmpty()) {
        member.descendants().forEach(members::add);
      }
    }
    if (leadsSession) {
      String session = Long.toString(child.pid());
      ProcessHandle.allProcesses()
          .filter(process -> status(process, SESSION).equals(session))
          .forEach(members::add);
    }
  }

  /** Only a parent can wait for a process, so this polls. */
  private void awaitExit() throws InterruptedException {
    long deadline = System.nanoTime() + TIME_TO_TERMINATE.toNanos();
    while (members.stream().anyMatch(ProcessTree::isRunning) && deadline - System.nanoTime() > 0) {
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Java counts a zombie as alive. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && !status(process, STATE).equals("Z");
  }

  /** A field of Linux's status line, counted from after the name; empty if there is none. */
  private static String status(ProcessHandle process, int field) {
    try {
      String line =
          Files.readString(Path.of("/proc", Long.toString(process.pid()), "stat"), ISO_8859_1);
      String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", field + 2);
      return fields.length > field ? fields[field] : "";
    } catch (IOException goneOrNotLinux) {
      return "";
    }
  }
}
