package io.toolgate.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * One replica's anonymous resident memory and open descriptors over time. Pages of files are left
 * out: the kernel drops and reloads them as it likes, which can hide a leak or pass for one.
 */
final class Footprint {
  record Sample(long second, long anonymousKib, long descriptors) {}

  // What a collector's cycle and pools of connections vary by.
  private static final double MEMORY_SLACK = 0.10;
  private static final int DESCRIPTOR_SLACK = 20;

  /** Fewer would leave a quarter of the run without a meaningful median. */
  private static final int FEWEST_SAMPLES = 20;

  private final List<Sample> samples = new ArrayList<>();

  /** Reads Linux's {@code /proc}. A process that has just been killed gives no sample. */
  void measure(long second, long pid) {
    Path process = Path.of("/proc", Long.toString(pid));
    try (Stream<Path> open = Files.list(process.resolve("fd"))) {
      long descriptors = open.count();
      for (String line : Files.readAllLines(process.resolve("status"))) {
        if (line.startsWith("RssAnon:")) {
          add(new Sample(second, Long.parseLong(line.replaceAll("\\D", "")), descriptors));
        }
      }
    } catch (IOException | UncheckedIOException gone) {
      // Too few samples fail the soak.
    }
  }

  synchronized void add(Sample sample) {
    samples.add(sample);
  }

  /** The medians from one second up to another, as two columns of the report. */
  synchronized String columns(long from, long to) {
    List<Sample> span =
        samples.stream().filter(sample -> sample.second() >= from && sample.second() < to).toList();
    return span.isEmpty()
        ? "%14s %12s".formatted("-", "-")
        : "%14.1f %12d"
            .formatted(
                median(span, Sample::anonymousKib) / 1024.0, median(span, Sample::descriptors));
  }

  /** What grew between the second quarter and the last. The first quarter is the warm-up. */
  synchronized List<String> growth() {
    int count = samples.size();
    if (count < FEWEST_SAMPLES) {
      return List.of(count + " samples are too few to tell");
    }
    List<Sample> early = samples.subList(count / 4, count / 2);
    List<Sample> late = samples.subList(count - count / 4, count);
    List<String> growth = new ArrayList<>();
    long before = median(early, Sample::anonymousKib);
    long after = median(late, Sample::anonymousKib);
    if (after > before * (1 + MEMORY_SLACK)) {
      growth.add("anonymous memory grew from %d to %d KiB".formatted(before, after));
    }
    before = median(early, Sample::descriptors);
    after = median(late, Sample::descriptors);
    if (after > before + DESCRIPTOR_SLACK) {
      growth.add("open descriptors grew from %d to %d".formatted(before, after));
    }
    return growth;
  }

  private static long median(List<Sample> span, ToLongFunction<Sample> figure) {
    return span.stream().mapToLong(figure).sorted().toArray()[span.size() / 2];
  }
}
