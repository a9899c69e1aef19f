package io.toolgate.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreSettingsTest {

  private static StoreSettings settings(String url, String namespace) {
    return new StoreSettings(Path.of("data"), url, namespace, null, StoreSettings.DEFAULT_DEADLINE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:hunter2@",
        "http://:hunter2@cache",
        "hunter2@cache:6379",
        "redis://:hunter2 x@cache",
        "redis://:hunter2@cache/zero",
        "redis://cache?password=hunter2",
        "redis://:hunter2@cache:99999"
      })
  void aBadUrlIsExplainedWithoutBeingQuoted(String url) {
    assertThatThrownBy(() -> settings(url, "default"))
        .hasMessageContaining("redis://[[user]")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "a/b", "a}b", "a*", "-a"})
  void aNamespaceCannotReachOtherFilesOrKeys(String namespace) {
    assertThatThrownBy(() -> settings("redis://cache", namespace))
        .hasMessageContaining("a namespace is");
  }

  @Test
  void describesItselfWithoutThePassword() {
    assertThat(settings("rediss://app:hunter2@cache:6380/2", "prod"))
        .hasToString("Redis at cache:6380, namespace prod");
  }

  @Test
  void theDefaultDataFolderFollowsXdg() {
    assertThat(DataFolder.defaultPath(Map.of("XDG_STATE_HOME", "/state", "HOME", "/home/a")))
        .isEqualTo(Path.of("/state/toolgate"));
    assertThat(DataFolder.defaultPath(Map.of("XDG_STATE_HOME", "relative", "HOME", "/home/a")))
        .isEqualTo(Path.of("/home/a/.local/state/toolgate"));
  }

  @Test
  void theDataFolderIsPrivateAndAFileInItsPlaceIsNamed(@TempDir Path folder) throws IOException {
    assertThat(Files.getPosixFilePermissions(DataFolder.create(folder.resolve("a/data"))))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    Path file = Files.createFile(folder.resolve("file"));
    assertThatThrownBy(() -> DataFolder.create(file)).hasMessageContaining("is a file");
  }
}
