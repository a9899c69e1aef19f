package io.toolgate.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.toolgate.json.JsonValue;
import io.toolgate.json.MalformedJsonException;
import io.toolgate.json.StrictJson;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;

/** One download of an issuer's key set, by way of its metadata if need be. Follows no redirect. */
final class KeyFetcher {
  private static final int MAX_BYTES = 1024 * 1024;

  private final HttpClient client;
  private final String issuer;
  private final KeySource.Remote source;
  private final URI configured;

  KeyFetcher(Vertx vertx, String issuer, KeySource.Remote source) {
    HttpClientOptions options = new HttpClientOptions();
    if (source.ca() != null) {
      options.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(source.ca())));
    }
    this.client = vertx.createHttpClient(options);
    this.issuer = issuer;
    this.source = source;
    this.configured = source.url() != null ? source.url() : URI.create(issuer);
  }

  Future<String> fetch() {
    Future<URI> address = source.url() != null ? Future.succeededFuture(configured) : discover();
    return address.compose(this::get).map(body -> body.toString(UTF_8));
  }

  /** Also ends a download that has outlasted its deadline. */
  void close() {
    client.close();
  }

  private Future<URI> discover() {
    URI openId =
        URI.create(Issuer.withoutTrailingSlash(issuer) + "/.well-known/openid-configuration");
    URI oauth =
        configured.resolve(
            "/.well-known/oauth-authorization-server"
                + Issuer.withoutTrailingSlash(configured.getRawPath()));
    return get(openId)
        .recover(first -> get(oauth).recover(second -> Future.failedFuture(first)))
        .compose(this::keySetAddress);
  }

  private Future<URI> keySetAddress(Buffer body) {
    JsonValue metadata;
    try {
      metadata = StrictJson.parse(body.getBytes());
    } catch (MalformedJsonException e) {
      return Future.failedFuture("its metadata is not JSON");
    }
    String claimed = metadata.text("issuer");
    if (!issuer.equals(claimed)) {
      return Future.failedFuture("its metadata gives the issuer as " + claimed + ", not " + issuer);
    }
    String address = metadata.text("jwks_uri");
    if (address == null || !source.mayFetch(URI.create(address))) {
      return Future.failedFuture("its metadata has no https jwks_uri");
    }
    return Future.succeededFuture(URI.create(address));
  }

  private Future<Buffer> get(URI address) {
    RequestOptions options =
        new RequestOptions()
            .setAbsoluteURI(address.toString())
            .putHeader("Accept", "application/json, application/jwk-set+json");
    if (address.getScheme().equals(configured.getScheme())
        && address.getRawAuthority().equals(configured.getRawAuthority())) {
      source.headers().forEach(options::putHeader);
    }
    return client.request(options).compose(request -> request.send().compose(KeyFetcher::body));
  }

  private static Future<Buffer> body(HttpClientResponse response) {
    Promise<Buffer> complete = Promise.promise();
    Buffer body = Buffer.buffer();
    response.exceptionHandler(complete::tryFail);
    response.endHandler(end -> complete.tryComplete(body));
    response.handler(
        chunk -> {
          if (body.length() + chunk.length() <= MAX_BYTES) {
            body.appendBuffer(chunk);
          } else if (complete.tryFail("its answer is larger than 1 MiB")) {
            response.request().reset();
          }
        });
    if (response.statusCode() != 200) {
      complete.tryFail("it answered HTTP " + response.statusCode());
    }
    return complete.future();
  }
}
