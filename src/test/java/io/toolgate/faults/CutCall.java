package io.toolgate.faults;

import static io.toolgate.testing.Async.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.testing.Messages;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;

/**
 * Makes a call whose connection breaks. The answer is {@code BROKEN} only if the cut took place.
 */
final class CutCall {
  /** Leaves the upstream with most of a request unread. */
  private static final int PADDING = 64 * 1024;

  private CutCall() {}

  static Answer make(Caller caller, Replica.Address address, Probe probe) {
    return switch (probe.cut()) {
      case AGENT_MID_REQUEST -> sendAllButTheEnd(address.mcp(), probe, caller.random.nextBoolean());
      case AGENT_MID_REPLY -> leaveDuring(caller.send(address, probe));
      case UPSTREAM_MID_REQUEST ->
          failed(caller.at(address).request("tools/call", probe.paddedParams(PADDING)));
      default -> failed(caller.send(address, probe));
    };
  }

  /** Only trailing space is missing, so a gateway that took the part for the whole could run it. */
  private static Answer sendAllButTheEnd(URI mcp, Probe probe, boolean reset) {
    String body = Messages.call(1, probe.tool(), probe.arguments());
    String request =
        String.join(
            "\r\n",
            "POST " + mcp.getPath() + " HTTP/1.1",
            "Host: " + mcp.getAuthority(),
            "Authorization: Bearer " + SharedGateway.token(probe.identity()),
            "Content-Type: application/json",
            "Accept: application/json, text/event-stream",
            "Content-Length: " + (body.length() + 1),
            "",
            body);
    try (Socket socket = new Socket(mcp.getHost(), mcp.getPort())) {
      socket.setSoLinger(reset, 0);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return Answer.BROKEN;
    } catch (IOException notConnected) {
      return Answer.ERROR;
    }
  }

  private static Answer leaveDuring(Reply reply) {
    eventually().until(() -> reply.isOver() || reply.soFar().contains("working"));
    if (reply.isOver()) {
      return uncut(reply);
    }
    reply.hangUp();
    return Answer.BROKEN;
  }

  /** The gateway reports the upstream's cut as an error. */
  private static Answer failed(Reply reply) {
    Answer answer = uncut(reply);
    return reply.soFar().contains("Upstream error") ? Answer.BROKEN : answer;
  }

  /** A connection that broke for another reason must not pass for the cut. */
  private static Answer uncut(Reply reply) {
    Answer answer = Answer.to(reply);
    return answer == Answer.BROKEN ? Answer.ERROR : answer;
  }
}
