package io.toolgate.gateway;

import static io.toolgate.testing.Json.quoted;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Messages;
import io.toolgate.testing.RawConnection;
import io.toolgate.testing.RecordingServer;
import io.toolgate.testing.Reply;
import io.toolgate.testing.SharedGateway;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server reads the same message that the policy read, or it reads nothing. */
class StrictReadingIT {
  @RegisterExtension static final SharedGateway deployment = new SharedGateway();

  // Allowing by default makes every refusal here the work of strict reading or of one rule.
  static final RecordingServer server =
      deployment.server(
          "main",
          """
          default: allow
          hide: ["*secret*"]
          tools:
            wipe: {action: deny}
            pay:
              require: [conditions: [{path: args.amount, op: lte, value: 9007199254740992}]]
            refund:
              deny_if: [conditions: [{path: args.sum, op: gt, value: 100}]]
            mail:
              deny_if: [conditions: [{path: "args.to[*]", op: eq, value: boss}]]
            nested:
              require: [conditions: [{path: args.a.b, op: eq, value: ok}]]
            read:
              require: [conditions: [{path: args.path, op: path_within, value: /srv/data}]]
          """);

  private static final String CALL = Messages.call(1, "echo", "{\"text\":\"@\"}");
  private static final int MIB = 1 << 20;

  private final Agent agent = deployment.agent("main");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'id':1,'method':'ping','method':'tools/call','params':{'name':'wipe'}",
        "'id':1,'method':'tools/call','params':{'name':'echo','name':'wipe'}",
        "'id':1,'method':'tools/call','params':{'name':'echo','n\\u0061me':'wipe'}",
        "'id':1,'method':'tools/call','params':{'name':'echo','arguments':{'a':[{'b':1,'b':2}]}}",
        "'id':1,'method':'tools/call','params':{'name':'echo'/*,'name':'wipe'*/}",
        "'id':1,'method':'ping','Method':'tools/call','params':{'name':'wipe'}",
        "'id':1,'method':'tools/call','params':{'name':'echo','NAME':'wipe'}",
        "'id':1,'method':'tools/call','params':{'name':'echo'},'paramſ':{'name':'wipe'}",
        "'id':1,'method':'tools/call','params':{'name':'echo','Arguments':{}}",
        "'id':1,'method':'Tools/Call','params':{'name':'wipe'}",
        "'id':1,'method':'tools/call ','params':{'name':'wipe'}",
        "'id':1,'method':'tools/call','params':{'name':'wipe '}",
        "'id':1,'method':'tools/call','params':{'name':'wi\\u200bpe'}",
        "'id':1,'method':'tools/call','params':{'name':'wipe\\u0000'}",
        "'id':1,'method':'tools/call','params':{'name':'ｗipe'}",
        "'id':1,'method':'tools/call','params':{'name':['wipe']}",
        "'id':1,'method':'tools/call','params':['wipe',{}]",
        "'id':1,'method':'tools/call','params':{'name':'pay','arguments':'{}'}",
        "'id':1,'method':'tools/call','params':{'name':'echo','arguments':{'a':'\\ud800'}}",
        "'method':'tools/call','params':{'name':'wipe'}",
        "'id':null,'method':'tools/call','params':{'name':'wipe'}",
        "'id':1,'result':{},'method':'tools/call','params':{'name':'wipe'}"
      })
  void anAmbiguousMessageIsRefused(String members) {
    assertMalformed(agent.post(quoted("{'jsonrpc':'2.0'," + members + "}")), 400);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[%s]", " \r\n\t[%s]", "%s%1$s", "%s\n%1$s", "%s x", "\uFEFF%s", "%.20s", ""})
  void anythingButOneMessageIsRefused(String frame) {
    assertMalformed(agent.post(frame.formatted(CALL)), 400);
  }

  @Test
  void otherEncodingsAreRefused() {
    byte[] overlong = CALL.replace("@", "\u00c0\u00af").getBytes(ISO_8859_1);

    assertMalformed(agent.send("POST", overlong), 400);
    assertMalformed(agent.send("POST", CALL.getBytes(UTF_16)), 400);
  }

  @ParameterizedTest
  @CsvSource({
    "Content-Type,text/plain",
    "Content-Type,application/x-www-form-urlencoded",
    "Content-Type,application/json; charset=utf-16",
    "Content-Type,application/json; charset=utf-7",
    "Content-Encoding,gzip",
    "Content-Encoding,br"
  })
  void aBodyLabelledAsSomethingElseIsRefused(String header, String value) {
    assertMalformed(agent.header(header, value).post(CALL), 415);
  }

  @Test
  void theContentTypeIsNeededButMayNameUtf8() {
    assertMalformed(agent.without("Content-Type").post(CALL), 415);
    assertThat(agent.header("Content-Type", "Application/JSON; charset=UTF-8").post(CALL).text())
        .isEqualTo("ran echo");
  }

  @Test
  void aMirroredHeaderMayNotContradictTheBodyInAnyRevision() {
    assertMalformed(agent.header("Mcp-Name", "wipe").post(CALL), 400);
    assertMalformed(agent.header("Mcp-Method", "ping").post(CALL), 400);
  }

  @Test
  void nestingStopsAt128() {
    assertMalformed(agent.call("echo", nested(127)), 400);
    assertMalformed(agent.call("echo", nested(500_000)), 400);
    assertThat(agent.call("echo", nested(126)).outcome()).isEqualTo("allowed");
  }

  @Test
  void sixteenMebibytesPassAndOneMoreByteDoesNotEvenWhenChunked() {
    Agent chunked = agent.header("Transfer-Encoding", "chunked");

    assertMalformed(chunked.post(callOfSize(16 * MIB + 1)), 413);
    assertThat(chunked.post(callOfSize(16 * MIB)).outcome()).isEqualTo("allowed");
    assertThat(server.calls().get(0).bytes().length()).isEqualTo(16 * MIB);
  }

  @Test
  void anOversizedBodyIsRefusedBeforeItIsSent() throws IOException {
    try (var connection = new RawConnection(deployment.gateway().mcp("main"))) {
      connection.beginPost("Content-Length: " + (16 * MIB + 1));

      assertThat(connection.readHead()).startsWith("HTTP/1.1 413");
    }
    assertThat(server.received()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          WIPE       | {}
          My_SECRET  | {}
          pay        | {}
          pay        | {'amount':null}
          pay        | {'amount':'5'}
          pay        | {'amount':[5]}
          pay        | {'amount':9007199254740993}
          pay        | {'amount':1e999999999999}
          pay        | {'amount':5,'Amount':1e20}
          refund     | {}
          refund     | {'sum':'500'}
          refund     | {'SUM':500}
          refund     | {'sum':5,'ſum':500}
          refund     | {'sum':100.00000000000000000001}
          mail       | {'to':'[boss]'}
          mail       | {'to':['peer','b\\u006fss']}
          nested     | {'a.b':'ok','a':{'b':'bad'}}
          nested     | {'a':{'b':'ok','B':'bad'}}
          read       | {'path':'/srv/data/../keys'}
          read       | {'path':'/srv/database'}
          read       | {'path':'srv/data/x'}
          """)
  void aCallThatALenientServerWouldReadAsForbiddenIsDenied(String tool, String arguments) {
    assertThat(agent.call(tool, quoted(arguments)).outcome()).isEqualTo("denied");
    assertThat(server.received()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          pay        | {'amount':9007199254740992,'added_by_client':true}
          refund     | {'sum':100}
          mail       | {'to':['peer']}
          nested     | {'a.b':'bad','a':{'b':'ok'}}
          read       | {'path':'/srv/data/x'}
          """)
  void itsHonestNeighbourIsAllowed(String tool, String arguments) {
    assertThat(agent.call(tool, quoted(arguments)).text()).isEqualTo("ran " + tool);
  }

  @Test
  void escapesAreJudgedAsTheTextTheySpell() {
    String params = quoted("{'name':'w\\u0069pe'}");

    assertThat(agent.post(Messages.request(1, "tools\\/c\\u0061ll", params)).outcome())
        .isEqualTo("denied");
    assertThat(server.received()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "9007199254740993", "\"\"", "\"7\"", "\"\\u00e9\\\"\""})
  void whatIsAllowedPassesByteForByteBothWays(String id) {
    String odd = quoted("{ 'n' : 12345678901234567890.10,\r\n'e':'\\u00e9é', 'x-unknown':[1E+2] }");
    String request = Messages.call(id, "echo", odd);
    String response = Messages.result(id, odd);
    server.onTool("echo", (received, reply) -> reply.message(response));

    assertThat(agent.post(request).body()).isEqualTo(response);
    assertThat(server.await("tools/call").body()).isEqualTo(request);
    assertThat(agent.post(Messages.call(id, "wipe", "{}")).body()).contains("\"id\":" + id + ",");
  }

  /** Arguments that nest this deep; the envelope and its params add two levels. */
  private static String nested(int depth) {
    return "{\"a\":" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}";
  }

  private static String callOfSize(int bytes) {
    return CALL.replace("@", "x".repeat(bytes - CALL.length() + 1));
  }

  private static void assertMalformed(Reply reply, int status) {
    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.error().path("message").asText()).isNotBlank();
    assertThat(server.received()).isEmpty();
  }
}
