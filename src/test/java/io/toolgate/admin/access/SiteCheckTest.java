package io.toolgate.admin.access;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.toolgate.admin.ApiException;
import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteCheckTest {
  private final SiteCheck site =
      new SiteCheck("gateway.internal", URI.create("https://toolgate.example.com:443/ops"));

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:9000,",
    "127.0.0.1:9000, http://127.0.0.1:9000",
    "[::1]:9000, http://[::1]:9000",
    "LOCALHOST:4000, http://localhost:4000",
    "gateway.internal:9000,",
    "toolgate.example.com, https://toolgate.example.com",
    "10.0.0.7:9000, https://toolgate.example.com"
  })
  void admitsItsOwnNames(String host, String origin) {
    assertThatCode(() -> site.check(host, origin)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    ",",
    "example.org:9000,",
    "127.0.0.1.example.org,",
    "localhost.example.org,",
    "toolgate.example.com.example.org,",
    "example.org, http://example.org",
    "127.0.0.1:9000, http://127.0.0.1:3000",
    "127.0.0.1:9000, null",
    "127.0.0.1:9000, https://toolgate.example.com:8443"
  })
  void refusesEveryOther(String host, String origin) {
    assertThatThrownBy(() -> site.check(host, origin)).isInstanceOf(ApiException.class);
  }
}
