package io.toolgate.identity;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.crypto.Randomness;
import io.toolgate.testing.Async;
import io.toolgate.testing.Certificates;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jose4j.jwk.EcJwkGenerator;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.PublicJsonWebKey;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.EllipticCurves;
import org.jose4j.lang.JoseException;

/** An issuer on a loopback port that signs whatever a test asks for, and can misbehave. */
public final class TestIssuer implements AutoCloseable {
  public static final String AUDIENCE = "https://gateway.example.com";

  private final HttpServer server;
  private final String scheme;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile PublicJsonWebKey key = newKey();
  private volatile Consumer<HttpServerRequest> behaviour = this::serve;

  private TestIssuer(HttpServerOptions options) {
    scheme = options.isSsl() ? "https" : "http";
    server =
        Async.join(
            Async.vertx()
                .createHttpServer(options)
                .requestHandler(
                    request -> {
                      requests.add(request.path());
                      behaviour.accept(request);
                    })
                .listen(0, "127.0.0.1"));
  }

  public static TestIssuer start() {
    return new TestIssuer(new HttpServerOptions());
  }

  /** Serves HTTPS under the private CA of {@link Certificates#loopback}. */
  public static TestIssuer startTls() {
    Certificates files = Certificates.loopback();
    return new TestIssuer(
        new HttpServerOptions()
            .setSsl(true)
            .setKeyCertOptions(
                new PemKeyCertOptions()
                    .setCertPath(files.certificate().toString())
                    .setKeyPath(files.key().toString())));
  }

  public String url() {
    return scheme + "://127.0.0.1:" + server.actualPort();
  }

  public String keySet() {
    return new JsonWebKeySet(key).toJson();
  }

  public List<String> requests() {
    return requests;
  }

  /** Replaces the signing key, and withdraws the old one. */
  public void rotate() {
    key = newKey();
  }

  public void behave(Consumer<HttpServerRequest> behaviour) {
    this.behaviour = behaviour;
  }

  public void serve(HttpServerRequest request) {
    switch (request.path()) {
      case "/.well-known/openid-configuration" ->
          request
              .response()
              .end("{\"issuer\":\"%s\",\"jwks_uri\":\"%s/keys\"}".formatted(url(), url()));
      case "/keys" -> request.response().end(keySet());
      default -> request.response().setStatusCode(404).end();
    }
  }

  /** The claims of a good token that lasts two days. */
  public ObjectNode claims(String subject, String... groups) {
    ObjectNode claims =
        JsonNodeFactory.instance
            .objectNode()
            .put("iss", url())
            .put("aud", AUDIENCE)
            .put("sub", subject)
            .put("exp", Instant.now().plus(Duration.ofDays(2)).getEpochSecond());
    Arrays.stream(groups).forEach(claims.putArray("groups")::add);
    return claims;
  }

  public String sign(Object claims) {
    var signature = new JsonWebSignature();
    signature.setPayload(claims.toString());
    signature.setAlgorithmHeaderValue("ES256");
    signature.setHeader("typ", "at+jwt");
    signature.setKeyIdHeaderValue(key.getKeyId());
    signature.setKey(key.getPrivateKey());
    try {
      return signature.getCompactSerialization();
    } catch (JoseException e) {
      throw new IllegalStateException(e);
    }
  }

  private static PublicJsonWebKey newKey() {
    try {
      PublicJsonWebKey key = EcJwkGenerator.generateJwk(EllipticCurves.P256);
      key.setKeyId(Randomness.hex(4));
      return key;
    } catch (JoseException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    Async.join(server.close());
  }
}
