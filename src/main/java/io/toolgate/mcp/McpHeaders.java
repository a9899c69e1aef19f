package io.toolgate.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The protocol's HTTP headers. */
public final class McpHeaders {
  public static final String SESSION = "mcp-session-id";
  public static final String VERSION = "mcp-protocol-version";
  public static final String METHOD = "mcp-method";
  public static final String NAME = "mcp-name";
  public static final String PARAM_PREFIX = "mcp-param-";
  public static final String LAST_EVENT_ID = "last-event-id";

  public static final String JSON = "application/json";
  public static final String EVENT_STREAM = "text/event-stream";

  private static final String WRAPPER_START = "=?base64?";
  private static final String WRAPPER_END = "?=";

  private McpHeaders() {}

  /** A name or parameter as a header value: wrapped in Base64 unless it is plain ASCII. */
  public static String encode(String value) {
    boolean plain =
        value.chars().allMatch(c -> c >= ' ' && c <= '~')
            && value.equals(value.strip())
            && !isWrapped(value);
    return plain
        ? value
        : WRAPPER_START + Base64.getEncoder().encodeToString(value.getBytes(UTF_8)) + WRAPPER_END;
  }

  /** The reverse of {@link #encode}; null if the wrapper holds no Base64 of UTF-8. */
  public static @Nullable String decode(String header) {
    if (!isWrapped(header)) {
      return header;
    }
    String base64 =
        header.substring(WRAPPER_START.length(), header.length() - WRAPPER_END.length());
    try {
      return base64.length() % 4 != 0
          ? null
          : UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(Base64.getDecoder().decode(base64)))
              .toString();
    } catch (IllegalArgumentException | CharacterCodingException e) {
      return null;
    }
  }

  private static boolean isWrapped(String value) {
    return value.length() >= WRAPPER_START.length() + WRAPPER_END.length()
        && value.startsWith(WRAPPER_START)
        && value.endsWith(WRAPPER_END);
  }

  /**
   * The headers that a modern message needs, but for {@code Mcp-Param-*}, which take the tool's
   * schema.
   */
  public static Map<String, String> mirror(Message message) {
    var headers = new LinkedHashMap<String, String>();
    if (message.revision() != null) {
      headers.put(VERSION, encode(message.revision()));
      headers.put(METHOD, message.method());
      if (message.subject() != null) {
        headers.put(NAME, encode(message.subject()));
      }
    }
    return headers;
  }

  public static boolean isParam(String name) {
    return name.regionMatches(true, 0, PARAM_PREFIX, 0, PARAM_PREFIX.length());
  }

  /** Whether a {@code Content-Type} value names this media type, with or without parameters. */
  public static boolean isMediaType(@Nullable String contentType, String mediaType) {
    return contentType != null
        && contentType.regionMatches(true, 0, mediaType, 0, mediaType.length())
        && (contentType.length() == mediaType.length()
            || contentType.substring(mediaType.length()).stripLeading().startsWith(";"));
  }
}
