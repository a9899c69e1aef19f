package io.toolgate.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class McpHeadersTest {
  @Property(seed = "1", tries = 300)
  void anyTextTravelsAsPlainAscii(@ForAll String text) {
    String header = McpHeaders.encode(text);

    assertThat(header).matches("[ -~]*").isEqualTo(header.strip());
    assertThat(McpHeaders.decode(header)).isEqualTo(text);
  }

  @Example
  void wrapsWhatLooksWrappedAndLeavesPlainTextAlone() {
    assertThat(McpHeaders.encode("eu west")).isEqualTo("eu west");
    assertThat(McpHeaders.decode(McpHeaders.encode("=?base64?YQ==?=")))
        .isEqualTo("=?base64?YQ==?=");
  }

  @Example
  void aBrokenWrapperDecodesToNothing() {
    assertThat(McpHeaders.decode("=?base64?YQ?=")).isNull();
    assertThat(McpHeaders.decode("=?base64?!!!!?=")).isNull();
    assertThat(McpHeaders.decode("=?base64?/w==?=")).isNull();
  }

  @Example
  void aMediaTypeMatchesWholeInAnyCase() {
    assertThat(McpHeaders.isMediaType("Application/JSON ; charset=utf-8", McpHeaders.JSON))
        .isTrue();
    assertThat(McpHeaders.isMediaType("application/json-seq", McpHeaders.JSON)).isFalse();
    assertThat(McpHeaders.isMediaType(null, McpHeaders.JSON)).isFalse();
  }
}
