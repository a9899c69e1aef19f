package io.toolgate.policy;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The one model that every spelling of a policy is read into.
 *
 * @param hide one plain entry for each hidden name or pattern
 * @param allTools extra checks on every call, which admit nothing
 */
public record Definition(
    boolean allowsByDefault,
    List<Entry> hide,
    List<Entry> allTools,
    List<Entry> tools,
    Map<Category, Entry> categories,
    List<Entry> resources,
    List<Entry> prompts,
    List<Entry> methods) {

  /** The entries that can apply to a tool call, apart from those in {@code hide}. */
  public Stream<Entry> toolEntries() {
    return Stream.of(tools, categories.values(), allTools).flatMap(Collection::stream);
  }
}
