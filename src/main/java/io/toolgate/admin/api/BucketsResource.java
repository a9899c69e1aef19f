package io.toolgate.admin.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.toolgate.admin.Running;
import io.toolgate.limit.BucketKey;
import io.toolgate.limit.BucketLevel;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** How much of each limit is spent. */
@Path("/api/v1/buckets")
@Produces(MediaType.APPLICATION_JSON)
public class BucketsResource {
  private static final int MAX_READ = 5000;

  private final Running running;

  BucketsResource(Running running) {
    this.running = running;
  }

  @GET
  public CompletionStage<String> list(RoutingContext request) {
    int limit = Query.read(request, "limit").limit(200, MAX_READ);
    return Answers.when(
        running
            .backend()
            .store()
            .buckets()
            .levels(MAX_READ)
            .map(levels -> mostSpent(levels, limit)));
  }

  private static ObjectNode mostSpent(List<BucketLevel> levels, int limit) {
    Comparator<BucketLevel> order =
        Comparator.comparingDouble(
                (BucketLevel level) -> (double) level.remaining() / Math.max(1, level.max()))
            .thenComparing(level -> level.key().encode());
    return Answers.items(levels.stream().sorted(order).limit(limit).map(BucketsResource::describe))
        .put("total", levels.size());
  }

  private static ObjectNode describe(BucketLevel level) {
    BucketKey key = level.key();
    ObjectNode bucket =
        Answers.object()
            .put("name", key.name())
            .put("scope", key.scope().key())
            .put("server", unlessEmpty(key.server()))
            .put("identity", unlessEmpty(key.identity()))
            .put("session", unlessEmpty(key.session()))
            .put("windowSeconds", key.window().toSeconds())
            .put("nextReturn", level.nextReturn().toString());
    bucket.set("max", Answers.tokens(level.max()));
    bucket.set("used", Answers.tokens(level.used()));
    bucket.set("remaining", Answers.tokens(level.remaining()));
    return bucket;
  }

  private static @Nullable String unlessEmpty(String part) {
    return part.isEmpty() ? null : part;
  }
}
