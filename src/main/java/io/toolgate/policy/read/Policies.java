package io.toolgate.policy.read;

import io.toolgate.crypto.Digests;
import io.toolgate.document.Documents;
import io.toolgate.document.InvalidFileException;
import io.toolgate.document.Node;
import io.toolgate.document.Problems;
import io.toolgate.policy.Definition;
import io.toolgate.policy.Policy;
import java.nio.file.Path;

/** Loads policies. Each method throws {@link InvalidFileException} with every problem found. */
public final class Policies {
  private Policies() {}

  public static Policy read(Path file) {
    return parse(file.toString(), Documents.bytes(file));
  }

  /** {@code name} is the file's name in messages. */
  public static Policy parse(String name, byte[] bytes) {
    return of(Documents.parse(name, bytes), bytes);
  }

  /** For a caller that has already parsed {@code bytes} into {@code root}. */
  public static Policy of(Node root, byte[] bytes) {
    Problems problems = new Problems();
    Sources sources = new Sources();
    Definition definition = new PolicyReader(problems, sources).read(root);
    new Conflicts(problems, sources).check(definition);
    new Doubts(problems, sources).check(definition);
    problems.throwIfErrors();
    return new Policy(
        Bucket.withSpendShared(definition),
        Digests.sha256Hex(bytes),
        sources.byRule(),
        problems.warnings());
  }
}
