package io.toolgate.mcp;

import io.toolgate.json.JsonValue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The outline of a server's message, as far as {@link EnvelopeScanner} has seen it.
 *
 * @param method empty if there is a method that is not a short string
 * @param isResponse it has a result or an error
 * @param resultKeys those of the result's own keys that the gateway acts on
 */
public record Envelope(
    @Nullable JsonValue id,
    @Nullable String method,
    boolean isResponse,
    boolean isError,
    Set<String> resultKeys) {}
