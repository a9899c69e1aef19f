package io.toolgate.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Agent;
import io.toolgate.testing.Async;
import io.toolgate.testing.Reply;
import io.toolgate.upstream.UpstreamSpec;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class WorkoutServerTest {
  private static Agent agent;

  @BeforeAll
  static void start() throws IOException {
    var server = new WorkoutServer();
    Async.join(server.listen(Async.vertx()));
    var spec = (UpstreamSpec.Http) server.spec();
    agent =
        Agent.at(spec.url()).header("Authorization", List.copyOf(spec.headers().values()).get(0));
  }

  @Test
  void cannotBeReachedAroundTheGateway() {
    assertThat(agent.without("Authorization").call("get_health_record").status()).isEqualTo(401);
  }

  @Test
  void reallyDoesWhatThePolicyKeepsAgentsFrom() {
    assertThat(agent.call("delete_workout", "{\"id\":1}").text()).startsWith("Deleted #1");
    assertThat(agent.call("list_workouts").text()).doesNotContain("#1").contains("#2");
  }

  @Test
  void aBadArgumentIsAToolError() {
    Reply reply = agent.modern().call("download_workout", "{\"id\":\"two\"}");

    assertThat(reply.result().path("isError").asBoolean()).isTrue();
    assertThat(reply.result().path("resultType").asText()).isEqualTo("complete");
    assertThat(reply.text()).contains("id must be");
  }
}
