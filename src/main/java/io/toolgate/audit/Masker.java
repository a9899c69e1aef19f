package io.toolgate.audit;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes secrets out of text: those it was told about, and those that look like credentials. */
final class Masker {
  static final String MASK = "[masked]";

  // Anything shorter would blot out ordinary words and numbers.
  private static final int MIN_SECRET_LENGTH = 4;
  private static final int MAX_FORMER_SECRETS = 1024;
  private static final int MIN_CREDENTIAL_LENGTH = 12;

  private static final String[] SECRET_NAME_ENDINGS = {
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "authorization",
    "cookie",
    "credential",
    "credentials",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey"
  };

  // Possessive, and anchored at the start of a word, so that matching stays linear.
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "(?<![\\w-])(?:"
              + "[Bb]earer [\\w.~+/=-]{12,}+"
              + "|eyJ[\\w-]{8,}+\\.[\\w-]++\\.[\\w-]*+"
              + "|(?:tg_|sk-|sk_live_|ghp_|github_pat_|xox[abp]-)[\\w-]{20,}+"
              + "|AKIA[A-Z0-9]{16})"
              + "|(?<=://)[^\\s/:@]{0,256}+:[^\\s/@]{1,256}+(?=@)"
              + "|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*+");

  // The pattern is slow next to indexOf, so it runs only on text that has one of these.
  private static final String[] CREDENTIAL_HINTS = {
    "earer ",
    "eyJ",
    "tg_",
    "sk-",
    "sk_live_",
    "ghp_",
    "github_pat_",
    "xox",
    "AKIA",
    "@",
    "-----BEGIN"
  };

  private static final int MAX_HARMLESS = 512;
  private static final int MAX_HARMLESS_LENGTH = 64;

  /** Short texts that need no masking. Most records repeat a few names. */
  private final Set<String> harmless = new HashSet<>();

  private final List<String> newestFirst;
  private final String[] longestFirst;

  private Masker(List<String> newestFirst) {
    this.newestFirst = newestFirst;
    // A secret that contains another must go first, or part of it would be left.
    this.longestFirst =
        newestFirst.stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toArray(String[]::new);
  }

  static Masker empty() {
    return new Masker(List.of());
  }

  /** Adds secrets. Earlier ones stay masked, since a rotated secret may still be valid. */
  Masker with(Collection<String> secrets) {
    var all = new LinkedHashSet<String>();
    Stream.concat(secrets.stream(), newestFirst.stream())
        .filter(secret -> secret.length() >= MIN_SECRET_LENGTH)
        .forEach(all::add);
    return new Masker(all.stream().limit((long) secrets.size() + MAX_FORMER_SECRETS).toList());
  }

  /** The text without known secrets. For names, where a look-alike is most likely just a name. */
  String known(String text) {
    String masked = text;
    for (String secret : longestFirst) {
      if (secret.length() <= masked.length() && masked.contains(secret)) {
        masked = masked.replace(secret, MASK);
      }
    }
    return masked;
  }

  /** The text without known secrets or anything shaped like a credential. For one thread. */
  String all(String text) {
    boolean isShort = text.length() <= MAX_HARMLESS_LENGTH;
    if (isShort && harmless.contains(text)) {
      return text;
    }
    String masked = search(text);
    if (isShort && masked.equals(text)) {
      if (harmless.size() == MAX_HARMLESS) {
        harmless.clear();
      }
      harmless.add(text);
    }
    return masked;
  }

  private String search(String text) {
    String masked = known(text);
    if (masked.length() >= MIN_CREDENTIAL_LENGTH) {
      for (String hint : CREDENTIAL_HINTS) {
        if (masked.contains(hint)) {
          return CREDENTIAL.matcher(masked).replaceAll(MASK);
        }
      }
    }
    return masked;
  }

  /**
   * Whether a member of this name, such as {@code apiKey} or {@code db_password}, holds a secret.
   */
  static boolean namesSecret(String name) {
    String letters = name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    for (String ending : SECRET_NAME_ENDINGS) {
      if (letters.endsWith(ending)) {
        return true;
      }
    }
    return false;
  }
}
