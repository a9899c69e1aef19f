package io.toolgate.nativeimage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.graalvm.nativeimage.hosted.Feature;

/**
 * Runs in the image builder, and puts the methods of {@code code-layout.txt} first in the binary.
 * In the builder's own order they lie among those that never run, and three times as much code is
 * resident. {@code bench/layout} writes the list. A stale one costs only memory and speed.
 *
 * <p>The builder has no public way to do this, and its classes are compiled for a later Java. So
 * they are reached by reflection.
 */
public final class CodeLayout implements Feature {
  private static final String LAYOUTER = "com.oracle.svm.hosted.code.CodeSectionLayouter";
  private static final String METHOD = "com.oracle.svm.hosted.meta.HostedMethod";
  private static final String SINGLETONS =
      "com.oracle.svm.hosted.ImageSingletonsSupportImpl$HostedManagement";

  /** The parts of a symbol that change with a method's signature or a lambda's place. */
  private static final Pattern HASHES = Pattern.compile("_\\w{22}$|(?<=\\$\\$L)\\p{XDigit}+");

  @Override
  public void beforeCompilation(BeforeCompilationAccess access) {
    try {
      replaceLayouter(ranks());
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      System.out.println("Warning: this image builder's order of code cannot be changed: " + e);
    }
  }

  private static void replaceLayouter(Map<String, Integer> ranks)
      throws ReflectiveOperationException {
    Class<?> layouter = Class.forName(LAYOUTER);
    Method symbol = Class.forName(METHOD).getMethod("getUniqueShortName");
    Map<Class<?>, Object> singletons = singletons();
    Object own = layouter.cast(requireNonNull(singletons.get(layouter)));
    InvocationHandler listedFirst =
        (self, method, arguments) -> {
          Object result = method.invoke(own, arguments);
          return result instanceof List<?> methods ? sorted(methods, symbol, ranks) : result;
        };
    ClassLoader loader = CodeLayout.class.getClassLoader();
    singletons.put(
        layouter, Proxy.newProxyInstance(loader, new Class<?>[] {layouter}, listedFirst));
  }

  private static List<?> sorted(List<?> methods, Method symbol, Map<String, Integer> ranks)
      throws ReflectiveOperationException {
    Map<Object, Integer> rankOf = new HashMap<>();
    for (Object method : methods) {
      String name = HASHES.matcher((String) symbol.invoke(method)).replaceAll("");
      rankOf.put(method, ranks.getOrDefault(name, ranks.size()));
    }
    long found = rankOf.values().stream().distinct().count() - 1;
    System.out.println(
        found > ranks.size() / 2
            ? "The code is laid out: " + found + " of " + ranks.size() + " listed methods exist."
            : "Warning: few methods of code-layout.txt exist; run bench/layout.");
    return methods.stream().sorted(comparing(rankOf::get)).toList();
  }

  private static Map<String, Integer> ranks() throws IOException {
    Map<String, Integer> ranks = new HashMap<>();
    try (InputStream list = CodeLayout.class.getResourceAsStream("code-layout.txt")) {
      new String(requireNonNull(list).readAllBytes(), UTF_8)
          .lines()
          .forEach(name -> ranks.putIfAbsent(name, ranks.size()));
    }
    return ranks;
  }

  @SuppressWarnings("unchecked")
  private static Map<Class<?>, Object> singletons() throws ReflectiveOperationException {
    Class<?> management = Class.forName(SINGLETONS);
    Field all = management.getDeclaredField("configObjects");
    all.setAccessible(true);
    return (Map<Class<?>, Object>) all.get(management.getMethod("get").invoke(null));
  }
}
