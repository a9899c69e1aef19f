package io.toolgate.document;

/** A place in a file. Lines and columns count from 1; line 0 means the source as a whole. */
public record Position(String file, int line, int column) {
  /** A source that has no lines to point at: a flag, a variable, a file that cannot be opened. */
  public static Position whole(String source) {
    return new Position(source, 0, 0);
  }

  @Override
  public String toString() {
    return line == 0 ? file : file + ":" + line + ":" + column;
  }
}
