package io.toolgate.admin;

import io.toolgate.config.Configuration;
import io.toolgate.identity.Tokens;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** Where beans find the application. The admin port opens a moment before there is one. */
@Singleton
public final class Running {
  private final Set<String> ownerTokenHashes = new CopyOnWriteArraySet<>();
  private volatile @Nullable AdminBackend backend;
  private volatile boolean stopping;

  /** The application's parts; a request that comes too early is answered 503. */
  public AdminBackend backend() {
    AdminBackend started = backend;
    if (started == null) {
      throw new ApiException(503, "toolgate is still starting.");
    }
    return started;
  }

  /** The gateway; a request that needs one is answered 404 under {@code toolgate console}. */
  public AdminBackend.Gateway gateway() {
    return backend()
        .gateway()
        .orElseThrow(
            () ->
                ApiException.notFound(
                    "This console works on a data folder. Servers, tools and policies are on a"
                        + " gateway's own admin port."));
  }

  public Optional<Configuration> configuration() {
    return backend().gateway().map(AdminBackend.Gateway::configuration);
  }

  /** Whether the token was given to, or made for, whoever started this process. */
  public boolean isOwnerToken(String tokenHash) {
    return ownerTokenHashes.contains(tokenHash);
  }

  void addOwnerToken(String token) {
    ownerTokenHashes.add(Tokens.hash(token));
  }

  boolean hasAnyAdminToken() {
    return !ownerTokenHashes.isEmpty() || !backend().adminUsers().isEmpty();
  }

  void started(AdminBackend backend) {
    this.backend = backend;
  }

  void stopping() {
    stopping = true;
  }

  List<String> reasonsNotReady() {
    if (stopping) {
      return List.of("shutting down");
    }
    AdminBackend started = backend;
    return started == null ? List.of("starting") : started.reasonsNotReady();
  }
}
