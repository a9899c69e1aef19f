package io.toolgate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The upstream: a process of its own, so that it can be killed, on plain sockets, so that it can
 * break off at any byte. It writes each call to its record before it answers. It needs only a JDK.
 */
final class UpstreamProgram {
  /** The tool whose text is as long as its argument {@code amount} says. */
  static final String DOWNLOAD = "download";

  private static final Pattern ID = Pattern.compile("\"id\":(\\d+)");
  private static final Pattern SIZE = Pattern.compile(DOWNLOAD + "\".*\"amount\":(\\d+)");
  private static final byte[] FILLER = "x".repeat(8192).getBytes(UTF_8);

  /** Enough of a body to see its {@link Probe.Cut}. */
  private static final int OPENING_BYTES = 200;

  private static final String HANDSHAKE =
      "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{\"tools\":{}},"
          + "\"serverInfo\":{\"name\":\"faults\",\"version\":\"1\"}}";
  private static final String DONE = "{\"content\":[{\"type\":\"text\",\"text\":\"done\"}]}";

  private final OutputStream record;

  private UpstreamProgram(OutputStream record) {
    this.record = record;
  }

  /** Takes the port and the record's file. Prints the port, and ends when its input does. */
  public static void main(String[] arguments) throws IOException {
    var program = new UpstreamProgram(new FileOutputStream(arguments[1]));
    var listener =
        new ServerSocket(Integer.parseInt(arguments[0]), 512, InetAddress.getLoopbackAddress());
    new Thread(() -> program.accept(listener)).start();
    System.out.println(listener.getLocalPort());
    System.in.transferTo(OutputStream.nullOutputStream());
    System.exit(0);
  }

  private void accept(ServerSocket listener) {
    try {
      while (true) {
        Socket socket = listener.accept();
        new Thread(() -> serve(socket)).start();
      }
    } catch (IOException e) {
      System.err.println("The upstream cannot accept connections: " + e);
      System.exit(1);
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(socket.getInputStream());
      boolean open = true;
      while (open) {
        open = exchange(in, socket.getOutputStream());
      }
    } catch (IOException gone) {
      // The gateway hung up or was killed.
    }
  }

  /** Serves one request, and says whether the connection is to stay open. */
  private boolean exchange(InputStream in, OutputStream out) throws IOException {
    int length = readHead(in);
    String opening = read(in, Math.min(length, OPENING_BYTES));
    if (asks(opening, Probe.Cut.UPSTREAM_MID_REQUEST)) {
      return false;
    }
    String body = opening + read(in, length - opening.length());
    Matcher id = ID.matcher(body);
    if (body.contains("\"tools/call\"")) {
      write(body);
    }
    if (!id.find()) {
      out.write("HTTP/1.1 202 Accepted\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
      return true;
    } else if (asks(body, Probe.Cut.UPSTREAM_BEFORE_REPLY)) {
      return false;
    }
    String answer =
        "{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":%s}"
            .formatted(id.group(1), body.contains("\"initialize\"") ? HANDSHAKE : DONE);
    if (asks(body, Probe.Cut.AGENT_MID_REPLY)) {
      // The reply stays unfinished until the gateway passes on that the agent has left.
      String event =
          "data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\","
              + "\"params\":{\"level\":\"info\",\"data\":\"working\"}}\n\n";
      byte[] reply = reply("text/event-stream", event + "data: " + answer + "\n\n");
      out.write(reply, 0, reply.length - answer.length() / 2);
      in.transferTo(OutputStream.nullOutputStream());
      return false;
    }
    boolean plain = id.group(1).hashCode() % 2 == 0;
    String type = plain ? "application/json" : "text/event-stream";
    String content = plain ? answer : "data: " + answer + "\n\n";
    Matcher size = SIZE.matcher(body);
    if (size.find()) {
      writeLarge(out, type, content, Integer.parseInt(size.group(1)));
      return true;
    }
    byte[] reply = reply(type, content);
    boolean whole = !asks(body, Probe.Cut.UPSTREAM_MID_REPLY);
    out.write(reply, 0, whole ? reply.length : reply.length - answer.length() / 2);
    return whole;
  }

  /** Sends this many bytes in place of the text, without ever holding them. */
  private static void writeLarge(OutputStream out, String type, String content, int size)
      throws IOException {
    String[] around = content.split("done", 2);
    int length = around[0].length() + size + around[1].length();
    out.write((head(type, length) + around[0]).getBytes(UTF_8));
    for (int left = size; left > 0; left -= FILLER.length) {
      out.write(FILLER, 0, Math.min(left, FILLER.length));
    }
    out.write(around[1].getBytes(UTF_8));
  }

  private synchronized void write(String body) {
    try {
      record.write((System.currentTimeMillis() + " " + body + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      // A record with gaps would let every check pass.
      System.err.println("The upstream cannot write its record: " + e);
      System.exit(1);
    }
  }

  private static boolean asks(String body, Probe.Cut cut) {
    return body.contains("\"cut\":\"" + cut + "\"");
  }

  private static byte[] reply(String type, String body) {
    return (head(type, body.length()) + body).getBytes(UTF_8);
  }

  private static String head(String type, int length) {
    return "HTTP/1.1 200 OK\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
        .formatted(type, length);
  }

  /** Reads up to the blank line, and gives the length of the body. */
  private static int readHead(InputStream in) throws IOException {
    int length = 0;
    for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
      if (line.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
        length = Integer.parseInt(line.substring(line.indexOf(':') + 1).strip());
      }
    }
    return length;
  }

  private static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }

  private static String read(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return new String(bytes, UTF_8);
  }
}
