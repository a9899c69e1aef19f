package io.toolgate.admin.api;

import io.toolgate.admin.ApiException;
import io.toolgate.text.Printable;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.RoutingContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A request's query parameters. An empty value counts as none. */
final class Query {
  private final MultiMap parameters;

  private Query(MultiMap parameters) {
    this.parameters = parameters;
  }

  /** Any other name is refused: a misspelled filter must not pass for a search that found all. */
  static Query read(RoutingContext request, String... names) {
    MultiMap parameters = request.queryParams();
    for (String name : parameters.names()) {
      if (!List.of(names).contains(name)) {
        throw ApiException.badRequest(
            "Unknown parameter `%s`. The parameters are: %s."
                .formatted(Printable.line(name, 60), String.join(", ", names)));
      }
      if (parameters.getAll(name).size() > 1) {
        throw ApiException.badRequest("`" + name + "` is given more than once.");
      }
    }
    return new Query(parameters);
  }

  String text(String name) {
    return optionalText(name)
        .orElseThrow(() -> ApiException.badRequest("`" + name + "` is required."));
  }

  Optional<String> optionalText(String name) {
    return Optional.ofNullable(parameters.get(name)).filter(value -> !value.isEmpty());
  }

  /** {@code parser} gives nothing for a value that is not what {@code expected} describes. */
  <T> Optional<T> parsed(String name, String expected, Function<String, Optional<T>> parser) {
    return optionalText(name)
        .map(
            text ->
                parser
                    .apply(text)
                    .orElseThrow(
                        () -> ApiException.badRequest("`" + name + "` must be " + expected + ".")));
  }

  <E extends Enum<E>> Optional<E> oneOf(String name, E[] constants) {
    return parsed(
        name,
        "one of " + Arrays.stream(constants).map(Query::spelling).collect(Collectors.joining(", ")),
        text ->
            Arrays.stream(constants).filter(constant -> spelling(constant).equals(text)).findAny());
  }

  int limit(int usual, int max) {
    return parsed(
            "limit",
            "a whole number from 0 to " + max,
            text ->
                Optional.of(text)
                    .filter(digits -> digits.matches("[0-9]{1,9}"))
                    .map(Integer::valueOf)
                    .filter(limit -> limit <= max))
        .orElse(usual);
  }

  static String spelling(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
