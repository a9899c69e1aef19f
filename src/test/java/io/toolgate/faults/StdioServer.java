package io.toolgate.faults;

import io.toolgate.faults.Upstream.Arrival;
import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.RecordingProgram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A second server, which a replica starts as a {@link RecordingProgram}, and its record. */
final class StdioServer {
  static final String NAME = "till";

  /** The one tool with a short timeout. */
  static final String HURRIED = "hurried";

  private final Path folder;
  private final Path record;

  StdioServer(Path folder) {
    this.folder = folder;
    this.record = Folders.write(folder.resolve("record"), "");
    Folders.write(folder.resolve("policy.yaml"), "{version: '1', default: allow}\n");
  }

  /** Its entry under {@code servers}. */
  String yaml() {
    return "%s: {command: %s, policy: %s, tool_timeouts: {%s: 100ms}}"
        .formatted(
            NAME,
            RecordingProgram.command(record).stream().map(Json::string).toList(),
            Json.string(folder.resolve("policy.yaml").toString()),
            HURRIED);
  }

  /** The file that this call of {@code pause} is to wait for. */
  Path endOf(Probe pause) {
    return folder.resolve("resume-" + pause.number());
  }

  /** The record has no times. Only the check of limits needs them, and these tools have none. */
  List<Arrival> arrivals() {
    List<Arrival> arrivals = new ArrayList<>();
    WholeLines.read(
        record,
        line -> {
          var message = Json.parse(line);
          if (message.path("method").asText().equals("tools/call")) {
            Probe probe = Probe.of(message.path("params"));
            arrivals.add(new Arrival(probe.sentAt(), probe));
          }
        });
    return arrivals;
  }
}
