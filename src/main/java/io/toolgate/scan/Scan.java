package io.toolgate.scan;

import io.toolgate.json.JsonValue;
import io.toolgate.risk.file.JsonFile;
import io.toolgate.risk.file.ToolFiles;
import io.toolgate.risk.server.Fact;
import io.toolgate.risk.server.Profile;
import io.toolgate.risk.server.ServerRecord;
import java.nio.file.Path;
import java.util.List;

/** A server's tool definitions, and the record made from them. */
public record Scan(ServerRecord server, List<JsonValue> tools) {

  /** Scans a saved tool list. The server is named after the file. */
  public static Scan ofFile(Path file) {
    return ofFile(file, JsonFile.read(file));
  }

  /** The same for a file that has been parsed. */
  public static Scan ofFile(Path file, JsonFile content) {
    List<JsonValue> tools = ToolFiles.read(content);
    String fileName = String.valueOf(file.getFileName());
    Profile profile = Profile.offline(List.of(new Fact(Fact.Kind.FILE, fileName)));
    return new Scan(ServerRecord.assess(withoutExtension(fileName), profile, tools, null), tools);
  }

  /** {@code garmin.json} as {@code garmin}. */
  public static String withoutExtension(String fileName) {
    int dot = fileName.lastIndexOf('.');
    return dot > 0 ? fileName.substring(0, dot) : fileName;
  }
}
