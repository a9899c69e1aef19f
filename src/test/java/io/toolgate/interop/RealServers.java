package io.toolgate.interop;

import io.toolgate.testing.Folders;
import io.toolgate.testing.Json;
import io.toolgate.testing.NodeTools;
import io.toolgate.testing.Toolgate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The reference servers on every transport, behind one gateway. */
final class RealServers implements AutoCloseable {
  private static final String EVERYTHING = "@modelcontextprotocol/server-everything";
  private static final String EVERYTHING_POLICY =
      """
      version: "1"
      default: allow
      hide: [get-env, gzip-file-as-resource]
      tools:
        get-sum: {action: deny, reason: Count for yourself.}
      """;
  private static final String FILES_POLICY =
      """
      version: "1"
      default: deny
      tools:
        read_text_file: {require: [{conditions: [{path: args.path, op: path_within, value: %1$s}]}]}
        write_file: {require: [{conditions: [{path: args.path, op: path_within, value: %1$s}]}]}
      """;

  final NodeTools node = NodeTools.require();

  /** All that server-filesystem itself would serve. */
  final Path files;

  /** The one folder that the policy opens. */
  final Path allowed;

  final Deployment deployment;
  final Toolgate gateway;
  private final List<NodeTools.Server> servers = new ArrayList<>();

  RealServers(Path folder) throws IOException {
    files = folder.toRealPath().resolve("files");
    allowed = Folders.write(files.resolve("project/notes.txt"), "plan").getParent();
    Folders.write(files.resolve("project-private/key.txt"), "secret");
    deployment = new Deployment(folder);
    try {
      deployment
          .add("stdio", node.program(EVERYTHING, "stdio"), EVERYTHING_POLICY)
          .put("max_processes", 2);
      deployment.add(
          "http", serve(node.program(EVERYTHING, "streamableHttp")).url("/mcp"), EVERYTHING_POLICY);
      deployment.add("sse", serve(node.program(EVERYTHING, "sse")).url("/sse"), EVERYTHING_POLICY);
      deployment.add(
          "modern-stdio", node.script("fixture-server.mjs", "stdio"), Deployment.ALLOW_ALL);
      deployment.add(
          "modern-http",
          serve(node.script("fixture-server.mjs", "http")).url("/mcp"),
          Deployment.ALLOW_ALL);
      deployment.add(
          "files",
          node.program("@modelcontextprotocol/server-filesystem", files.toString()),
          FILES_POLICY.formatted(Json.string(allowed.toString())));
      gateway = deployment.launch().serve();
    } catch (IOException | RuntimeException | AssertionError e) {
      servers.forEach(NodeTools.Server::close);
      throw e;
    }
  }

  private NodeTools.Server serve(List<String> command) throws IOException {
    servers.add(node.serve(command));
    return servers.get(servers.size() - 1);
  }

  @Override
  public void close() {
    gateway.close();
    servers.forEach(NodeTools.Server::close);
  }
}
