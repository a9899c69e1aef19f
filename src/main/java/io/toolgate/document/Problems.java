package io.toolgate.document;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects what is wrong with some files, so that their author hears of everything at once. */
public final class Problems {
  private static final int MAX_OF_EACH_SEVERITY = 1000;

  // A set, because a mistake under a YAML anchor is met once for each alias.
  private final Set<Problem> found = new LinkedHashSet<>();
  private int errorCount;
  private int warningCount;

  public void error(Position position, String message, String hint) {
    add(Problem.error(position, message, hint));
  }

  public void error(Node node, String message, String hint) {
    error(node.position(), message, hint);
  }

  public void warning(Position position, String message, String hint) {
    add(Problem.warning(position, message, hint));
  }

  public void warning(Node node, String message, String hint) {
    warning(node.position(), message, hint);
  }

  public void add(Problem problem) {
    int count = problem.isError() ? ++errorCount : ++warningCount;
    if (count <= MAX_OF_EACH_SEVERITY) {
      found.add(problem);
    }
  }

  public void addAll(Collection<Problem> problems) {
    problems.forEach(this::add);
  }

  public boolean hasErrors() {
    return errorCount > 0;
  }

  /** Grows with every error reported, so a reader can tell whether one part of a file was clean. */
  public int errorCount() {
    return errorCount;
  }

  /** Everything found, file by file and from top to bottom. */
  public List<Problem> all() {
    Map<String, Integer> fileOrder = new HashMap<>();
    found.forEach(problem -> fileOrder.putIfAbsent(problem.position().file(), fileOrder.size()));
    Comparator<Position> order =
        Comparator.<Position>comparingInt(at -> fileOrder.getOrDefault(at.file(), 0))
            .thenComparingInt(Position::line)
            .thenComparingInt(Position::column);
    return found.stream().sorted(Comparator.comparing(Problem::position, order)).toList();
  }

  public List<Problem> warnings() {
    return all().stream().filter(problem -> !problem.isError()).toList();
  }

  public void throwIfErrors() {
    if (hasErrors()) {
      throw new InvalidFileException(all());
    }
  }
}
