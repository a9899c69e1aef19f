package io.toolgate.mcp;

import io.toolgate.json.JsonValue;
import io.toolgate.json.MalformedJsonException;
import io.toolgate.json.StrictJson;
import io.toolgate.text.NameSpelling;
import org.jspecify.annotations.Nullable;

/** Reads an agent's message, refusing all that a server might read differently from the policy. */
public final class MessageReader {
  private static final int MAX_ID_BYTES = 1024;
  private static final int MAX_SUBJECT_LENGTH = 65_536;

  private static final ProtocolKeys ENVELOPE =
      new ProtocolKeys("jsonrpc", "id", "method", "params", "result", "error");
  private static final ProtocolKeys PARAMS =
      new ProtocolKeys(
          "_meta",
          "arguments",
          "ref",
          "notifications",
          "capabilities",
          "name",
          "uri",
          "taskId",
          "task",
          "requestId",
          "requestState",
          "inputResponses",
          "protocolVersion");
  private static final ProtocolKeys META =
      new ProtocolKeys(Revisions.VERSION_KEY, Revisions.CAPABILITIES_KEY);
  private static final ProtocolKeys NESTED =
      new ProtocolKeys("type", "name", "uri", "resourceSubscriptions", "taskIds", "roots");

  private MessageReader() {}

  /** The message keeps {@code bytes}. */
  public static Message read(byte[] bytes) throws MalformedMessageException {
    JsonValue json;
    try {
      json = StrictJson.parse(bytes);
    } catch (MalformedJsonException e) {
      throw new MalformedMessageException(
          ErrorCodes.PARSE_ERROR, requestIdIn(bytes), String.valueOf(e.getMessage()));
    }
    if (!json.isObject()) {
      throw invalid(
          null,
          json.isArray()
              ? "batches are not accepted: send one message per request"
              : "a message must be a JSON object");
    }
    @Nullable JsonValue[] envelope = readEnvelope(json);
    JsonValue version = envelope[0];
    JsonValue id = envelope[1];
    JsonValue method = envelope[2];
    JsonValue params = envelope[3];
    boolean result = envelope[4] != null;
    boolean error = envelope[5] != null;
    boolean errorAboutUnknownRequest = id != null && id.isNull() && method == null && error;
    if (id != null && !errorAboutUnknownRequest && !isId(id)) {
      throw invalid(null, "id must be a string or a number of at most " + MAX_ID_BYTES + " bytes");
    } else if (version == null || !version.isString() || !version.asText().equals("2.0")) {
      throw invalid(id, "jsonrpc must be \"2.0\"");
    } else if (method == null) {
      if (result == error || params != null || (id == null && result)) {
        throw invalid(id, "a message needs a method, or else an id with either result or error");
      }
      JsonValue none = JsonValue.EMPTY_OBJECT;
      return new Message(bytes, json, Message.Kind.RESPONSE, id, "", none, none, null, null);
    } else if (result || error) {
      throw invalid(id, "a message with a method cannot also have a result or an error");
    } else if (params != null && !params.isObject() && !params.isNull()) {
      throw invalid(id, "params must be an object");
    }
    return call(bytes, json, id, methodName(method, id), orEmpty(params));
  }

  private static JsonValue orEmpty(@Nullable JsonValue object) {
    return object == null || object.isNull() ? JsonValue.EMPTY_OBJECT : object;
  }

  /** Without its id in the refusal, a client waits for an answer until its own timeout. */
  private static @Nullable JsonValue requestIdIn(byte[] malformed) {
    var scanner = new EnvelopeScanner();
    scanner.feed(malformed, 0, malformed.length);
    Envelope outline = scanner.envelope();
    return !outline.isResponse() && isId(outline.id()) ? outline.id() : null;
  }

  private static @Nullable JsonValue[] readEnvelope(JsonValue json)
      throws MalformedMessageException {
    try {
      return ENVELOPE.read(json, null);
    } catch (MalformedMessageException e) {
      JsonValue id = json.get("id");
      throw invalid(isId(id) ? id : null, e.reason());
    }
  }

  private static boolean isId(@Nullable JsonValue id) {
    return id != null && (id.isString() || id.isNumber()) && id.length() <= MAX_ID_BYTES;
  }

  private static String methodName(JsonValue method, @Nullable JsonValue id)
      throws MalformedMessageException {
    String name = method.isString() ? method.asText() : "";
    if (!NameSpelling.isPlain(name)) {
      throw invalid(id, "method must be a string of printable ASCII without spaces");
    }
    String known = Methods.known(name);
    if (known != null && !known.equals(name)) {
      throw invalid(id, "the method %s differs from %s only in letter case".formatted(name, known));
    } else if (known != null && id == null && !name.startsWith("notifications/")) {
      throw invalid(null, name + " is a request and needs an id");
    }
    // The constant, which later comparisons recognise at once.
    return known != null ? known : name;
  }

  private static Message call(
      byte[] bytes, JsonValue json, @Nullable JsonValue id, String method, JsonValue params)
      throws MalformedMessageException {
    JsonValue meta;
    JsonValue arguments;
    if (Methods.known(method) == null) {
      meta = params.get("_meta");
      arguments = params.get("arguments");
    } else {
      @Nullable JsonValue[] values = PARAMS.read(params, id);
      meta = values[0];
      arguments = values[1];
      checkStructures(values, id);
    }
    String revision = null;
    if (meta != null) {
      @Nullable JsonValue[] values = META.read(meta, id);
      JsonValue version = values[0];
      JsonValue capabilities = values[1];
      revision = version != null && version.isString() ? version.asText() : null;
      if (capabilities != null) {
        NESTED.read(capabilities, id);
      }
    }
    if (Revisions.isModern(revision)
        && (method.equals(Methods.SUBSCRIBE) || method.equals(Methods.UNSUBSCRIBE))) {
      throw new MalformedMessageException(
          ErrorCodes.METHOD_NOT_FOUND,
          id,
          method + " is not part of this revision: use " + Methods.LISTEN);
    }
    Message.Kind kind = id == null ? Message.Kind.NOTIFICATION : Message.Kind.REQUEST;
    return new Message(
        bytes,
        json,
        kind,
        id,
        method,
        params,
        orEmpty(arguments),
        subject(method, params, id),
        revision);
  }

  /** The parameters whose insides the policy reads: arguments, ref, notifications, capabilities. */
  private static void checkStructures(@Nullable JsonValue[] params, @Nullable JsonValue id)
      throws MalformedMessageException {
    JsonValue arguments = params[1];
    if (arguments != null && !arguments.isObject() && !arguments.isNull()) {
      throw new MalformedMessageException(
          ErrorCodes.INVALID_PARAMS, id, "params.arguments must be an object");
    }
    for (int i = 2; i <= 4; i++) {
      JsonValue nested = params[i];
      if (nested != null) {
        NESTED.read(nested, id);
      }
    }
  }

  private static @Nullable String subject(String method, JsonValue params, @Nullable JsonValue id)
      throws MalformedMessageException {
    String key = Methods.subjectKey(method);
    if (key == null) {
      return null;
    }
    String subject = params.text(key);
    if (subject == null || subject.length() > MAX_SUBJECT_LENGTH) {
      throw new MalformedMessageException(
          ErrorCodes.INVALID_PARAMS,
          id,
          "params.%s must be a string of at most %d characters".formatted(key, MAX_SUBJECT_LENGTH));
    } else if (method.equals(Methods.TOOLS_CALL) && !NameSpelling.isUsable(subject)) {
      throw new MalformedMessageException(
          ErrorCodes.INVALID_PARAMS,
          id,
          "a tool name must be 1 to "
              + NameSpelling.MAX_LENGTH
              + " characters that can be printed");
    }
    return subject;
  }

  private static MalformedMessageException invalid(@Nullable JsonValue id, String reason) {
    return new MalformedMessageException(ErrorCodes.INVALID_REQUEST, id, reason);
  }
}
