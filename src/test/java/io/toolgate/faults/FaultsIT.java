package io.toolgate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.toolgate.testing.Prerequisites;
import io.toolgate.testing.WallClock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The short run. {@code -Dfaults.seed=N} gives it another schedule. */
@EnabledOnOs(OS.LINUX) // It fills a disk through a mount namespace or prlimit.
class FaultsIT {
  @Test
  void everyPromiseHoldsThroughEveryFault() throws Exception {
    long seed = Long.getLong("faults.seed", 1);
    try (Rig rig = new Rig(List.of(FaultRun.DURABLE_REDIS.split(" ")))) {
      FaultRun run = FaultRun.on(rig, seed, Duration.ofSeconds(30), System.out::println);
      System.out.println(run.report());

      assertThat(run.violations()).as("violations with seed %d", seed).isEmpty();
      assertThat(run.stall()).isEmpty();
      assertThat(run.faults()).containsOnlyKeys(Fault.possible());
      assertThat(run.answers().keySet())
          .containsAll(EnumSet.complementOf(EnumSet.of(Answer.SILENT)));
      assertThat((long) run.arrivals())
          .as("the record has at least the calls that agents saw succeed")
          .isGreaterThanOrEqualTo(run.answers().get(Answer.ALLOWED));
    }
    // Last, so that a machine without it still runs the other faults, and fails on them.
    Prerequisites.require(WallClock.canBeSet(), "libfaketime to step a clock");
  }
}
