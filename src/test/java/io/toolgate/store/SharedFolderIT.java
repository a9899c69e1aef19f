package io.toolgate.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Folders;
import io.toolgate.testing.Launch;
import io.toolgate.testing.Toolgate;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two gateways on one data folder. */
class SharedFolderIT extends TwoReplicasContract {
  @Override
  String store() {
    return "";
  }

  @Test
  void aNewerFormatStopsTheGatewayFromStarting(@TempDir Path folder) throws Exception {
    Path database = Files.createDirectories(folder.resolve("state")).resolve("default.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("PRAGMA user_version = 2");
    }
    Path policy = Folders.write(folder.resolve("policy.yaml"), "{version: '1', default: deny}");
    Launch.Result result =
        Toolgate.run(
            "run",
            "--policy",
            policy,
            "--upstream",
            cluster.server.url(),
            "--data",
            folder,
            "--listen",
            "127.0.0.1:0",
            "--admin-listen",
            "127.0.0.1:0");
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .contains("format version 2", "upgrade toolgate")
        .doesNotContain("\tat ");
  }
}
