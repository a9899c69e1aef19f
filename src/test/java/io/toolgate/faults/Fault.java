package io.toolgate.faults;

import io.toolgate.testing.WallClock;
import java.util.EnumSet;
import java.util.Set;

/** What can go wrong in a run. {@link Schedule} makes each happen. */
enum Fault {
  KILL_REPLICA,
  KILL_REDIS,
  KILL_UPSTREAM,
  STALL_REDIS,
  CUT_CONNECTIONS,
  FILL_AUDIT_DISK,
  RELOAD_POLICY,
  PAUSE_WHILE_WRITING_POLICY,
  PRESS_MEMORY,
  FILL_PIPE,
  STEP_CLOCK_AHEAD,
  STEP_CLOCK_BACK;

  /** All that this machine has the means for. */
  static Set<Fault> possible() {
    return WallClock.canBeSet()
        ? EnumSet.allOf(Fault.class)
        : EnumSet.complementOf(EnumSet.of(STEP_CLOCK_AHEAD, STEP_CLOCK_BACK));
  }
}
