package io.toolgate.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.files.SystemLocale;
import io.toolgate.nativeimage.NativeImage;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the jar again in a UTF-8 locale, if it has {@linkplain SystemLocale none} and was given text
 * that needs one. Java has spoilt that text by then, so it is read from Linux's {@code /proc}.
 */
final class Utf8Restart {
  private static final Path SELF = Path.of("/proc/self");
  private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\x00-\\x7F]|\\\\u\\p{XDigit}{4}");
  private static final Pattern SETTINGS_FILE = Pattern.compile("(?i).*\\.(ya?ml|json)");
  private static final int MAX_INSPECTED_BYTES = 1 << 20;

  private Utf8Restart() {}

  /** The arguments as the user gave them. If it restarts, it exits as the second process does. */
  static String[] arguments(String[] args) throws IOException {
    if (SystemLocale.wasSwitched()) {
      // Nothing passes a SIGKILL on.
      var unused =
          ProcessHandle.current()
              .parent()
              .map(first -> first.onExit().thenRun(() -> System.exit(1)));
      return Arrays.stream(args).map(arg -> URLDecoder.decode(arg, UTF_8)).toArray(String[]::new);
    }
    boolean isJar = !NativeImage.isRunning();
    if (isJar && SystemLocale.isAscii() && Files.isDirectory(SELF) && needsUtf8(args)) {
      restart(args);
    }
    return args;
  }

  private static boolean needsUtf8(String[] args) {
    // Java puts a question mark or U+FFFD for each byte that it could not read.
    String folders = System.getProperty("user.dir") + System.getProperty("user.home");
    if (BEYOND_ASCII.matcher(folders.replace('?', '\uFFFD')).find()
        || isBeyondAscii(SELF.resolve("cmdline"))
        || isBeyondAscii(SELF.resolve("environ"))) {
      return true;
    }
    return Stream.concat(Arrays.stream(args), System.getenv().values().stream())
        .filter(SETTINGS_FILE.asMatchPredicate())
        .map(word -> Path.of(word.replaceFirst("^--[a-z-]+=", "")))
        .anyMatch(file -> Files.isRegularFile(file) && isBeyondAscii(file));
  }

  private static boolean isBeyondAscii(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return BEYOND_ASCII
          .matcher(new String(in.readNBytes(MAX_INSPECTED_BYTES), ISO_8859_1))
          .find();
    } catch (IOException unreadable) {
      // The command that needs the file says so.
      return false;
    }
  }

  /** The arguments go percent-encoded, since this process can pass on nothing but ASCII. */
  private static void restart(String[] args) throws IOException {
    String line = new String(Files.readAllBytes(SELF.resolve("cmdline")), UTF_8);
    List<String> words = List.of(line.substring(0, line.length() - 1).split("\0", -1));
    int own = words.size() - args.length;
    if (own < 2 || (args.length > 0 && !words.get(own).equals(args[0]))) {
      // Java took them from an @-file.
      return;
    }
    List<String> command = new ArrayList<>(words.subList(0, own));
    command.set(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.subList(own, words.size()).forEach(word -> command.add(URLEncoder.encode(word, UTF_8)));
    ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
    SystemLocale.switchToUtf8(builder.environment());
    Process second = builder.start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  second.destroy();
                  exitAfter(second);
                }));
    exitAfter(second);
  }

  private static void exitAfter(Process second) {
    Runtime.getRuntime().halt(second.onExit().join().exitValue());
  }
}
