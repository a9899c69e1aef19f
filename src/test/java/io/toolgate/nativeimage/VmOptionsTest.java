package io.toolgate.nativeimage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VmOptionsTest {
  @Test
  void takesOptionsUpToTheServersCommandAndNoFurther() {
    Map<String, Object> set = new HashMap<>();
    String[] args = {"-Xmx128m", "run", "-Xmn512K", "-Da=b=c", "--", "java", "-Xmx2g", "-Dd=e"};

    assertThat(VmOptions.consume(args, set::put, set::put))
        .containsExactly("run", "--", "java", "-Xmx2g", "-Dd=e");
    assertThat(set)
        .isEqualTo(Map.of("MaxHeapSize", 128L << 20, "MaxNewSize", 512L << 10, "a", "b=c"));
  }
}
