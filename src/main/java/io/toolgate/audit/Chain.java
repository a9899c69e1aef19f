package io.toolgate.audit;

import io.toolgate.audit.file.ChainHash;
import io.toolgate.audit.file.Format;
import io.toolgate.audit.file.Head;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Numbers and links records as they are written into a buffer. What has not been committed can be
 * rolled back, so a failed write leaves no gap in the chain.
 */
final class Chain {
  private final RecordBuffer buffer = new RecordBuffer();
  private final String writer;
  private final String opening;
  private final ChainHash hasher;
  private long seq;
  private byte[] hash;
  private long committedSeq;
  private byte[] committedHash;
  private int recordStart;
  private long stampedMillis = Timestamps.INVALID;
  private String stamp = "";

  Chain(Head head, ChainHash hasher) {
    this.writer = head.writer();
    this.opening = "{\"v\":" + Format.VERSION + ",\"writer\":\"" + writer + "\",\"seq\":";
    this.hasher = hasher;
    this.seq = head.seq();
    this.hash = HexFormat.of().parseHex(head.hash());
    this.committedSeq = seq;
    this.committedHash = hash;
  }

  /** Opens a record. Add its fields, then call {@link #seal}. */
  RecordBuffer begin(String type, long millis) {
    if (millis != stampedMillis) {
      stampedMillis = millis;
      stamp = ",\"time\":\"" + Timestamps.format(millis) + "\",\"type\":\"";
    }
    recordStart = buffer.length();
    return buffer.ascii(opening).ascii(Long.toString(seq + 1)).ascii(stamp).ascii(type).put('"');
  }

  void seal() {
    hash = hasher.link(hash, buffer.array(), recordStart, buffer.length() - recordStart);
    seq++;
    buffer.name("hash").hex(hash, hash.length).put('}').put('\n');
  }

  /** The records that wait to be written. */
  RecordBuffer pending() {
    return buffer;
  }

  void commit() {
    committedSeq = seq;
    committedHash = hash;
    buffer.truncate(0);
  }

  void rollBack() {
    seq = committedSeq;
    hash = committedHash;
    buffer.truncate(0);
  }

  /** The last record that was committed. */
  Head head() {
    return new Head(writer, committedSeq, HexFormat.of().formatHex(committedHash));
  }

  @Nullable String keyId() {
    return hasher.keyId();
  }
}
