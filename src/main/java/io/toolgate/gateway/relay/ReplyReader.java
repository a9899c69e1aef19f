package io.toolgate.gateway.relay;

import io.toolgate.gateway.filter.ReplyFilter;
import io.toolgate.mcp.Envelope;
import io.toolgate.mcp.EnvelopeScanner;
import io.toolgate.mcp.SseDecoder;
import io.toolgate.memory.MemoryBudget;
import io.toolgate.net.ReadSize;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a reply's bytes into messages, going by the bytes and not by the server's label. A small
 * message is held until it is whole, so that a cut one becomes a clean error. A large response
 * streams, unless the gateway has to edit it.
 */
final class ReplyReader implements SseDecoder.Listener {
  private static final int HOLD_BYTES = ReplyFilter.Parts.FROM_BYTES;

  /** What a message that may be held takes at most, with the read that shows it to be larger. */
  private static final int HOLDING_BYTES = HOLD_BYTES + 2 * ReadSize.LARGE_BYTES;

  /** {@code fields} are an event's id, type and retry lines. */
  interface Sink {
    void message(byte[] bytes, Envelope envelope, String fields);

    void largeBegins(Envelope envelope);

    void largeContinues(byte[] part);

    void largeEnds(Envelope envelope, String fields);

    /** An event without a message, such as the one that primes a resumable stream. */
    void bareEvent(String fields, boolean hasData);

    /** A whole event or body is not a JSON-RPC message. */
    void garbled();

    /** Reading cannot go on. */
    void unreadable(String reason);
  }

  private enum Framing {
    UNKNOWN,
    JSON,
    EVENTS
  }

  private final Sink sink;
  private final Predicate<Envelope> mustHold;
  private final int maxHeldBytes;
  private final long bodyBytes;

  private final Map<String, String> fields = new LinkedHashMap<>(4);
  private Framing framing = Framing.UNKNOWN;
  private @Nullable SseDecoder decoder;
  private EnvelopeScanner scanner = new EnvelopeScanner();

  private final HeldBytes held = new HeldBytes();
  private boolean hasData;
  private boolean streaming;
  private boolean stopped;

  /** {@code bodyBytes} is the length that the server announced, or -1. */
  ReplyReader(Sink sink, Predicate<Envelope> mustHold, int maxHeldBytes, long bodyBytes) {
    this.bodyBytes = bodyBytes;
    this.sink = sink;
    this.mustHold = mustHold;
    this.maxHeldBytes = maxHeldBytes;
  }

  void feed(byte[] chunk) {
    int start = 0;
    if (framing == Framing.UNKNOWN) {
      // Spacing and a byte-order mark say nothing, and mean nothing in either framing.
      while (start < chunk.length && chunk[start] <= ' ') {
        start++;
      }
      if (start == chunk.length) {
        return;
      }
      framing = chunk[start] == '{' || chunk[start] == '[' ? Framing.JSON : Framing.EVENTS;
      decoder = framing == Framing.EVENTS ? new SseDecoder(this) : null;
      if (decoder == null && bodyBytes <= HOLD_BYTES) {
        held.expect((int) bodyBytes - start);
      }
    }
    if (decoder != null) {
      decoder.feed(start == 0 ? chunk : Arrays.copyOfRange(chunk, start, chunk.length));
    } else {
      data(chunk, start, chunk.length - start);
    }
  }

  /** The body has ended. An event without its blank line does not count. */
  void end() {
    if (framing == Framing.JSON) {
      dispatch();
    }
  }

  /**
   * The memory that reading on needs, beyond what every open request has. All that a result can
   * need is asked for at once, so that only lists and the like hold a part while they wait for
   * more.
   */
  long bytesToReadOn() {
    long unbounded = bytesForAnyLength();
    return bodyBytes < 0
        ? unbounded
        : Math.min(unbounded, MemoryBudget.COPIES_OF_A_LIST * bodyBytes);
  }

  /** How large a read that memory covers. */
  int bytesAtOnce() {
    if (bytesToReadOn() == 0) {
      return ReadSize.SMALL_BYTES;
    }
    return streaming ? ReadSize.STREAMING_BYTES : ReadSize.LARGE_BYTES;
  }

  private long bytesForAnyLength() {
    int size = held.size();
    if (streaming) {
      return 2 * ReadSize.STREAMING_BYTES;
    } else if (size > HOLD_BYTES) {
      return MemoryBudget.COPIES_OF_A_LIST * (size + ReadSize.LARGE_BYTES);
    }
    boolean small = size < (scanner.isComplete() ? 3 : 1) * ReadSize.SMALL_BYTES / 2;
    return small ? 0 : HOLDING_BYTES;
  }

  void stop() {
    stopped = true;
    held.clear();
  }

  @Override
  public void data(byte[] bytes, int offset, int length) {
    if (stopped) {
      return;
    }
    hasData = true;
    scanner.feed(bytes, offset, length);
    if (streaming) {
      stream(bytes, offset, length);
    } else if (held.size() + length > HOLD_BYTES && mayStream()) {
      streaming = true;
      sink.largeBegins(scanner.envelope());
      List.copyOf(held.parts()).forEach(part -> stream(part, 0, part.length));
      held.clear();
      stream(bytes, offset, length);
    } else if (held.size() + length > maxHeldBytes) {
      refuse(
          "a message that the gateway must read whole is larger than " + maxHeldBytes + " bytes");
    } else {
      held.add(bytes, offset, length);
    }
  }

  @Override
  public void field(String name, String value) {
    fields.put(name, value);
  }

  @Override
  public void dispatch() {
    if (stopped) {
      return;
    }
    String lines = fieldLines();
    if (scanner.isComplete() && streaming) {
      sink.largeEnds(scanner.envelope(), lines);
    } else if (scanner.isComplete()) {
      byte[] message = held.joined();
      held.clear();
      sink.message(message, scanner.envelope(), lines);
    } else if (streaming) {
      sink.unreadable("the server's reply ended before its JSON did");
    } else if (held.size() == 0) {
      sink.bareEvent(lines, hasData);
    } else if (fields.getOrDefault("event", "message").equals("message")) {
      sink.garbled();
    }
    if (stopped) {
      return;
    }
    held.clear();
    fields.clear();
    scanner = new EnvelopeScanner();
    streaming = false;
    hasData = false;
  }

  private boolean mayStream() {
    Envelope envelope = scanner.envelope();
    return !scanner.isMalformed()
        && envelope.isResponse()
        && envelope.method() == null
        && !mustHold.test(envelope);
  }

  /** What turns out too late to need the policy must not arrive whole. */
  private void stream(byte[] bytes, int offset, int length) {
    if (mayStream()) {
      sink.largeContinues(
          length == bytes.length ? bytes : Arrays.copyOfRange(bytes, offset, offset + length));
    } else {
      refuse("the server's large reply is not a plain result");
    }
  }

  private void refuse(String reason) {
    stop();
    sink.unreadable(reason);
  }

  private String fieldLines() {
    return fields.isEmpty()
        ? ""
        : fields.entrySet().stream()
            .map(field -> field.getKey() + ": " + field.getValue() + "\n")
            .collect(Collectors.joining());
  }
}
