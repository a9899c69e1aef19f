package io.toolgate.nativeimage;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.graalvm.nativeimage.RuntimeOptions;
import org.graalvm.nativeimage.VMRuntime;

/**
 * The options that {@code java} would take before the jar's name. A native image's own parser is
 * switched off, because it also takes them from after {@code --}, where they are a server's.
 */
public final class VmOptions {
  private static final long MODEST_HEAP_BYTES = 1L << 30;
  private static final String YOUNG_SIZE = "MaxNewSize";

  private static final Pattern HEAP =
      Pattern.compile("-Xm([xsn])(\\d{1,12})([kmg]?)", Pattern.CASE_INSENSITIVE);
  private static final Pattern PROPERTY = Pattern.compile("-D([^=]+)=?(.*)", Pattern.DOTALL);

  private VmOptions() {}

  /**
   * In the native binary, applies the options and returns the other arguments.
   *
   * @throws IllegalArgumentException if heap sizes contradict each other
   */
  public static String[] consume(String[] args) {
    if (!NativeImage.isRunning()) {
      return args;
    }
    Map<String, Long> heapSizes = new LinkedHashMap<>();
    String[] others = consume(args, heapSizes::put, System::setProperty);
    for (Map.Entry<String, Long> size : heapSizes.entrySet()) {
      RuntimeOptions.set(size.getKey(), size.getValue());
    }
    if (!heapSizes.containsKey(YOUNG_SIZE)) {
      RuntimeOptions.set(
          YOUNG_SIZE, YoungGeneration.bytesFor(others, Runtime.getRuntime().maxMemory()));
    }
    if (YoungGeneration.serves(others)) {
      // This acts before any library can catch the error. It can be set only before initialising.
      RuntimeOptions.set("ExitOnOutOfMemoryError", true);
      // By default a full collection comes whenever the small ones have taken as long. That is in
      // the middle of a burst, when it frees least and holds up most. But putting it off lets
      // garbage pile up as far as the heap allows, which without -Xmx is most of the machine.
      if (Runtime.getRuntime().maxMemory() <= MODEST_HEAP_BYTES) {
        RuntimeOptions.set("PercentTimeInIncrementalCollection", 85);
      }
    }
    // Without its own parser an image leaves this to us. It installs the signal handlers: without
    // them SIGTERM would skip the drain, and a closed pipe would kill the process.
    VMRuntime.initialize();
    return others;
  }

  static String[] consume(
      String[] args, BiConsumer<String, Long> heapSizes, BiConsumer<String, String> properties) {
    List<String> others = new ArrayList<>();
    boolean ours = true;
    for (String arg : args) {
      ours &= !arg.equals("--");
      Matcher heap = HEAP.matcher(arg);
      Matcher property = PROPERTY.matcher(arg);
      if (ours && heap.matches()) {
        heapSizes.accept(
            heapOption(heap.group(1)), Long.parseLong(heap.group(2)) << shift(heap.group(3)));
      } else if (ours && property.matches()) {
        properties.accept(property.group(1), property.group(2));
      } else {
        others.add(arg);
      }
    }
    return others.toArray(String[]::new);
  }

  private static String heapOption(String letter) {
    return switch (letter) {
      case "s" -> "MinHeapSize";
      case "n" -> YOUNG_SIZE;
      default -> "MaxHeapSize";
    };
  }

  private static int shift(String unit) {
    return unit.isEmpty() ? 0 : 10 * (1 + "kmg".indexOf(unit.toLowerCase(Locale.ROOT)));
  }
}
