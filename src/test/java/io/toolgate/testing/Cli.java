package io.toolgate.testing;

import io.toolgate.cli.ToolgateCommand;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** Runs a command in this process. */
public record Cli(int exitCode, String out, String err) {
  public static Cli run(Object... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    int exitCode = ToolgateCommand.execute(words, new PrintWriter(out), new PrintWriter(err));
    return new Cli(exitCode, out.toString(), err.toString());
  }
}
