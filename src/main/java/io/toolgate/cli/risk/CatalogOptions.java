package io.toolgate.cli.risk;

import io.toolgate.catalog.Catalog;
import io.toolgate.catalog.CatalogException;
import io.toolgate.catalog.CatalogWriter;
import io.toolgate.catalog.SearchResult;
import io.toolgate.cli.support.CliException;
import io.toolgate.config.ConfigurationFiles;
import io.toolgate.store.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Finds the catalogue, and turns its failures into messages. */
final class CatalogOptions {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder, which holds the catalogue (TOOLGATE_DATA).")
  private @Nullable String data;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Take the data folder from a configuration (TOOLGATE_CONFIG).")
  private @Nullable Path config;

  /** Runs a command on the catalogue, and gives its exit code. */
  int read(ToIntFunction<Catalog> command) {
    try (Catalog catalog = Catalog.open(folder())) {
      return command.applyAsInt(catalog);
    } catch (CatalogException e) {
      throw new CliException(String.valueOf(e.getMessage()));
    }
  }

  /** Keeps what {@code additions} put, unless it throws. */
  void write(Consumer<CatalogWriter> additions) throws IOException {
    try (CatalogWriter writer = CatalogWriter.open(DataFolder.create(folder()))) {
      additions.accept(writer);
      writer.commit();
    } catch (CatalogException e) {
      throw new CliException(String.valueOf(e.getMessage()));
    }
  }

  static SearchResult search(Catalog catalog, String query, int limit) {
    try {
      return catalog.search(query, limit);
    } catch (IllegalArgumentException e) {
      throw new CliException(String.valueOf(e.getMessage()));
    }
  }

  private Path folder() {
    String variable = System.getenv().getOrDefault("TOOLGATE_CONFIG", "");
    Path file = (config != null || variable.isEmpty()) ? config : Path.of(variable);
    return ConfigurationFiles.store(
            file, data == null ? Map.of() : Map.of("data", data), System.getenv())
        .data();
  }
}
