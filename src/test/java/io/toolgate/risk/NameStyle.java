package io.toolgate.risk;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The ways that servers write the same words as a tool's name. */
enum NameStyle {
  SNAKE,
  KEBAB,
  DOTTED,
  CAMEL,
  PASCAL,
  SCREAMING;

  /** Where the verb stands. */
  enum Order {
    VERB_FIRST,
    VERB_LAST,
    PREFIXED,
    PREFIXED_VERB_LAST;

    List<String> arrange(String verb, List<String> object) {
      List<String> words = new ArrayList<>(object);
      words.add(this == VERB_FIRST || this == PREFIXED ? 0 : words.size(), verb);
      if (this == PREFIXED || this == PREFIXED_VERB_LAST) {
        words.add(0, "acme");
      }
      return words;
    }
  }

  String join(List<String> words) {
    return switch (this) {
      case SNAKE -> String.join("_", words);
      case KEBAB -> String.join("-", words);
      case DOTTED -> String.join(".", words);
      case CAMEL -> words.get(0) + PASCAL.join(words.subList(1, words.size()));
      case PASCAL ->
          words.stream()
              .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
              .collect(Collectors.joining());
      case SCREAMING -> SNAKE.join(words).toUpperCase(Locale.ROOT);
    };
  }
}
