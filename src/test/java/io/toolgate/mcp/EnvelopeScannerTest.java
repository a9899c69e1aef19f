package io.toolgate.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.json.JsonValue;
import io.toolgate.testing.Json;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeScannerTest {
  private static final JsonValue SEVEN = JsonValue.of("7");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'id':7,'result':{'tools':[]}}",
        " { 'result' : { 'tools' : [ ] } ,\n 'id' : 7 } ",
        "\uFEFF{'\\u0069d':7,'r\\u0065sult':{'t\\u006fols':[]}}",
        "{'result':{'id':8,'method':'x','tools':[{'id':9,'content':1}],'isError':false},'id':7}",
        "{'note':'\\\",\\\"id\\\":8,\\\\','id':7,'result':{'x':['content','task'],'tools':{}}}",
        "{'params':{'content':[],'error':1},'list':['error','method'],'id':7,'result':{'tools':0}}"
      })
  void findsTheOutlineAndIgnoresLookAlikes(String message) {
    assertOutline(message, new Envelope(SEVEN, null, true, false, Set.of("tools")));
  }

  @Test
  void tellsRequestsErrorsAndToolErrorsApart() {
    assertOutline(
        "{'params':{'method':'x'},'method':'roots\\/list','id':7}",
        new Envelope(SEVEN, "roots/list", false, false, Set.of()));
    assertOutline("{'id':null,'error':{}}", new Envelope(null, null, true, true, Set.of()));
    assertOutline(
        "{'id':7,'result':{'isError': true}}",
        new Envelope(SEVEN, null, true, false, Set.of("isError")));
    assertOutline("{'method':['ping']}", new Envelope(null, "", false, false, Set.of()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "<html>", "[{}]", "{'id':7", "{'id':'7}", "{}{}", "{} x", "{'id':7x}"})
  void isNotCompleteWithoutExactlyOneObject(String text) {
    assertThat(scan(text, 1).isComplete()).isFalse();
  }

  private static void assertOutline(String message, Envelope expected) {
    for (int piece = 1; piece <= message.length(); piece++) {
      EnvelopeScanner scanner = scan(message, piece);
      assertThat(scanner.isComplete()).isTrue();
      assertThat(scanner.envelope()).isEqualTo(expected);
    }
  }

  private static EnvelopeScanner scan(String singleQuoted, int piece) {
    byte[] bytes = Json.quoted(singleQuoted).getBytes(UTF_8);
    var scanner = new EnvelopeScanner();
    for (int at = 0; at < bytes.length; at += piece) {
      scanner.feed(bytes, at, Math.min(piece, bytes.length - at));
    }
    return scanner;
  }
}
