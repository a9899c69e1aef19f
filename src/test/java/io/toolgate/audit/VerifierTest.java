package io.toolgate.audit;

import static io.toolgate.audit.Logs.allowed;
import static io.toolgate.audit.Logs.files;
import static io.toolgate.audit.Logs.verify;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toolgate.audit.file.Head;
import io.toolgate.audit.verify.Expectations;
import io.toolgate.audit.verify.Verification;
import io.toolgate.audit.verify.Verification.Damage;
import io.toolgate.audit.verify.Verification.Kind;
import io.toolgate.audit.verify.Verifier;
import io.toolgate.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifierTest {
  private static final String KEY = "a key of some length";

  @TempDir Path data;

  @Test
  void namesAChangedRecord() throws IOException {
    assertDamage(
        afterEdit(lines -> lines.set(3, lines.get(3).replace("allowed", "denied"))),
        Kind.CHANGED,
        4,
        4);
  }

  @Test
  void namesARemovedRecord() throws IOException {
    assertDamage(afterEdit(lines -> lines.remove(3)), Kind.REMOVED, 4, 4);
  }

  @Test
  void namesARemovedFirstRecord() throws IOException {
    assertDamage(afterEdit(lines -> lines.remove(0)), Kind.REMOVED, 1, 1);
  }

  @Test
  void namesAReorderedRecord() throws IOException {
    assertDamage(afterEdit(lines -> Collections.swap(lines, 2, 5)), Kind.REORDERED, 3, 3);
  }

  @Test
  void namesARepeatedRecord() throws IOException {
    assertDamage(afterEdit(lines -> lines.add(4, lines.get(3))), Kind.REPEATED, 4, 5);
  }

  @Test
  void halfALineInTheMiddleIsNotTorn() throws IOException {
    assertDamage(
        afterEdit(lines -> lines.set(3, lines.get(3).substring(0, 50))), Kind.CHANGED, 4, 4);
  }

  @Test
  void anEditedLastLineWithoutItsLineFeedIsNotTorn() throws IOException {
    Logs.write(data, allowed("a"));
    Path file = files(data).get(0);
    Files.writeString(file, Files.readString(file).replace("allowed", "denied").strip());

    assertDamage(verify(data), Kind.CHANGED, 2, 2);
  }

  @Test
  void everyChangedByteIsFound() throws IOException {
    Logs.write(data, allowed("a"));
    Path file = files(data).get(0);
    byte[] original = Files.readAllBytes(file);
    // Without its line feed the last record is a torn one, which is the same as a cut tail.
    for (int at = 0; at < original.length - 1; at++) {
      byte[] edited = original.clone();
      edited[at] ^= at % 2 == 0 ? (byte) 0x01 : (byte) 0x20;
      Files.write(file, edited);
      assertThat(verify(data).intact()).as("byte %d", at).isFalse();
    }
  }

  @Test
  void aMissingFileIsFoundAtTheStartAndInTheMiddle() throws IOException {
    Logs.write(Logs.settings(data, null, 1000, Long.MAX_VALUE), nCopies(12, allowed("a")));
    List<Path> files = files(data);

    Files.delete(files.get(1));
    assertThat(verify(data).chains().get(0).damage().at().file()).isEqualTo(files.get(2));

    Files.delete(files.get(0));
    assertDamage(verify(data), Kind.REMOVED, 1, 1);
    assertThat(
            Verifier.verify(List.of(data), new Expectations(List.of(), List.of(), false, true))
                .intact())
        .isTrue();
  }

  @Test
  void aCutTailOrADeletedChainShowsOnlyAgainstAHead() throws IOException {
    Head head = afterEdit(lines -> {}).chains().get(0).head();
    var expected = new Expectations(List.of(), List.of(head), false, false);
    assertThat(Verifier.verify(List.of(data), expected).intact()).isTrue();

    Path file = files(data).get(0);
    Files.write(file, Files.readAllLines(file).subList(0, 5));
    assertThat(verify(data).intact()).isTrue();
    assertDamage(Verifier.verify(List.of(data), expected), Kind.REMOVED, 6, 5);

    Logs.write(AuditSettings.defaults(data), nCopies(5, allowed("cover")));
    assertThat(Verifier.verify(List.of(data), expected).chains().get(0).damage().message())
        .contains("rewritten");

    Folders.delete(data.resolve("audit"));
    assertThat(Verifier.verify(List.of(data), expected).intact()).isFalse();
  }

  @Test
  void aKeyedChainNeedsEveryKeyItWasWrittenWith() {
    Logs.write(Logs.settings(data, KEY, 1000, Long.MAX_VALUE), nCopies(8, allowed("a")));
    Logs.write(
        Logs.settings(data, "its successor, as long", 1000, Long.MAX_VALUE),
        nCopies(2, allowed("a")));

    assertThat(verify(data, KEY, "its successor, as long").chains())
        .singleElement()
        .matches(chain -> chain.keyed() && chain.damage() == null);
    assertThat(verify(data, KEY).chains().get(0).damage().kind()).isEqualTo(Kind.WRONG_KEY);
    assertThatThrownBy(() -> verify(data)).hasMessageContaining("is keyed; give its key");
  }

  @Test
  void aPlainChainDoesNotPassForAKeyedOne() {
    Logs.write(data, allowed("forged"));
    Logs.write(Logs.settings(data, KEY, 1 << 20, Long.MAX_VALUE), List.of(allowed("a")));

    assertDamage(verify(data, KEY), Kind.WRONG_KEY, 1, 1);
    assertThat(
            Verifier.verify(List.of(data), new Expectations(List.of(KEY), List.of(), true, false))
                .intact())
        .isTrue();
  }

  @Test
  void aCollectorsExcerptOfSeveralReplicasVerifies() throws IOException {
    List<String> collected = new ArrayList<>();
    for (String replica : List.of("a", "b")) {
      Logs.write(
          Logs.settings(data.resolve(replica), KEY, 1 << 20, Long.MAX_VALUE),
          nCopies(5, allowed(replica)));
    }
    for (int line = 2; line < 6; line++) {
      collected.add(Files.readAllLines(files(data.resolve("a")).get(0)).get(line));
      collected.add(Files.readAllLines(files(data.resolve("b")).get(0)).get(line));
      collected.add("INFO something else");
    }
    Path file = Files.write(data.resolve("collected.log"), collected);
    var expected = new Expectations(List.of(KEY), List.of(), false, true);

    assertThat(Verifier.verify(List.of(file), expected).chains())
        .hasSize(2)
        .allMatch(chain -> chain.damage() == null && chain.records() == 4);
    collected.remove(3);
    Files.write(file, collected);
    assertThat(Verifier.verify(List.of(file), expected).intact()).isFalse();
  }

  private Verification afterEdit(Consumer<List<String>> edit) throws IOException {
    Logs.write(AuditSettings.defaults(data), nCopies(7, allowed("a")));
    Path file = files(data).get(0);
    List<String> lines = new ArrayList<>(Files.readAllLines(file));
    edit.accept(lines);
    Files.write(file, lines);
    return verify(data);
  }

  private static void assertDamage(Verification result, Kind kind, long seq, long line) {
    Damage damage = result.chains().get(0).damage();
    assertThat(damage).isNotNull();
    assertThat(List.of(damage.kind(), damage.seq(), damage.at().number()))
        .containsExactly(kind, seq, line);
  }
}
