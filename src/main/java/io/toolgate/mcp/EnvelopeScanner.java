package io.toolgate.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.json.ByteSearch;
import io.toolgate.json.JsonValue;
import io.toolgate.json.MalformedJsonException;
import io.toolgate.json.StrictJson;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the outline of a server's message as it streams by, in constant memory. It follows strings
 * and brackets without validating the rest: what the gateway edits is parsed strictly later.
 */
public final class EnvelopeScanner {
  /** {@code isError} is reported only when it is true. */
  private static final Set<String> RESULT_KEYS =
      Set.of(
          "tools",
          "prompts",
          "resources",
          "resourceTemplates",
          "tasks",
          "task",
          "taskId",
          "requestState",
          "inputRequests",
          "content",
          "contents",
          "messages",
          "isError");

  /** A client that ignores letter case would read another spelling of these past the filters. */
  private static final String[] EXACT_TOP_KEYS = {"id", "method", "result", "error"};

  private static final String[] EXACT_RESULT_KEYS = {
    "tools", "prompts", "resources", "resourceTemplates", "tasks", "inputRequests"
  };

  private static final int MAX_CAPTURE = 1100;

  private final Set<String> resultKeys = new HashSet<>(4);
  private byte[] capture = new byte[32];
  private int captured = -1;
  private int depth;
  private boolean inString;
  private boolean escaped;
  private boolean expectsKey;
  private boolean inKey;
  private boolean inResult;
  private boolean complete;
  private boolean malformed;
  private String key = "";
  private @Nullable JsonValue id;
  private @Nullable String method;
  private boolean hasResult;
  private boolean hasError;
  private boolean errorIsNull;

  public void feed(byte[] bytes, int offset, int length) {
    int end = offset + length;
    for (int at = offset; at < end && !malformed; at++) {
      if (inString && captured < 0 && !escaped) {
        // Most of a large result is text that needs no look.
        at = ByteSearch.closingQuote(bytes, at, end);
        if (at >= end) {
          escaped = at > end;
          return;
        }
      }
      byte next = bytes[at];
      if (inString) {
        readInString(next);
      } else if (depth > 0) {
        readStructure(next);
      } else if (next == '{' && !complete) {
        depth = 1;
        expectsKey = true;
      } else if (next != ' ' && next != '\n' && next != '\r' && next != '\t') {
        boolean byteOrderMark =
            !complete && (next == (byte) 0xEF || next == (byte) 0xBB || next == (byte) 0xBF);
        malformed = !byteOrderMark;
      }
    }
  }

  /** Whether one whole object was seen, and nothing else. */
  public boolean isComplete() {
    return complete && !malformed;
  }

  /** Whether the bytes so far cannot be the start of one JSON object. */
  public boolean isMalformed() {
    return malformed;
  }

  public Envelope envelope() {
    return new Envelope(id, method, hasResult || hasError, hasError && !errorIsNull, resultKeys);
  }

  private void readInString(byte next) {
    keep(next);
    if (escaped) {
      escaped = false;
    } else if (next == '\\') {
      escaped = true;
    } else if (next == '"') {
      inString = false;
      if (inKey) {
        endKey();
      }
    }
  }

  private void readStructure(byte next) {
    boolean watched = depth == 1 || (depth == 2 && inResult);
    switch (next) {
      case '"' -> {
        inString = true;
        inKey = expectsKey;
        captured = inKey ? 0 : captured;
        expectsKey = false;
        keep(next);
      }
      case ':' -> captured = depth == 1 && (key.equals("id") || key.equals("method")) ? 0 : -1;
      case ',' -> {
        endValue();
        expectsKey = watched;
      }
      case '{', '[' -> {
        if (depth++ == 1) {
          inResult = next == '{' && key.equals("result");
          expectsKey = inResult;
        }
        captured = -1;
      }
      case '}', ']' -> {
        endValue();
        expectsKey = false;
        complete = --depth == 0;
      }
      default -> {
        if (next == 't' && watched && depth == 2 && key.equals("isError")) {
          resultKeys.add(key);
        }
        errorIsNull |= next == 'n' && depth == 1 && key.equals("error");
        keep(next);
      }
    }
  }

  private void keep(byte next) {
    if (captured == MAX_CAPTURE) {
      captured = -1;
    } else if (captured >= 0) {
      if (captured == capture.length) {
        capture = Arrays.copyOf(capture, MAX_CAPTURE);
      }
      capture[captured++] = next;
    }
  }

  private void endKey() {
    inKey = false;
    key = captured < 0 ? "" : new String(capture, 1, captured - 2, UTF_8);
    if (key.indexOf('\\') >= 0) {
      JsonValue decoded = capturedValue();
      key = decoded == null ? "" : decoded.asText();
    }
    captured = -1;
    for (String exact : depth == 1 ? EXACT_TOP_KEYS : EXACT_RESULT_KEYS) {
      malformed |= exact.equalsIgnoreCase(key) && !exact.equals(key);
    }
    if (depth == 1) {
      hasResult |= key.equals("result");
      hasError |= key.equals("error");
      method = key.equals("method") ? "" : method;
    } else if (RESULT_KEYS.contains(key) && !key.equals("isError")) {
      resultKeys.add(key);
    }
  }

  private void endValue() {
    JsonValue value = captured > 0 ? capturedValue() : null;
    captured = -1;
    if (value != null && key.equals("id")) {
      id = value.isNull() ? null : value;
    } else if (value != null && value.isString()) {
      method = value.asText();
    }
  }

  private @Nullable JsonValue capturedValue() {
    try {
      return StrictJson.parseFromServer(Arrays.copyOf(capture, captured));
    } catch (MalformedJsonException e) {
      malformed = true;
      return null;
    }
  }
}
