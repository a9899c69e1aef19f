package io.toolgate.gateway.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ByteBudgetTest {
  private static final long MIB = 1 << 20;

  private final ByteBudget budget = new ByteBudget(16 * MIB);

  @Test
  void anIdentityLeavesAQuarterToTheOthers() {
    assertThat(budget.share("greedy").tryGrow(12 * MIB)).isTrue();

    assertThat(budget.share("greedy").tryGrow(1)).isFalse();
    assertThat(budget.share("modest").tryGrow(4 * MIB)).isTrue();
    assertThat(budget.share("third").tryGrow(1)).isFalse();
  }

  @Test
  void onlyOneMessageAtATimeMayBeLargerThanThat() {
    ByteBudget.Share first = budget.share("a");
    assertThat(first.tryGrow(100 * MIB)).isTrue();
    assertThat(budget.share("b").tryGrow(100 * MIB)).isFalse();

    first.shrinkTo(0);

    assertThat(budget.share("b").tryGrow(100 * MIB)).isTrue();
    assertThat(budget.used()).isEqualTo(100 * MIB);
  }

  @Test
  void theQueueIsBoundedAndNoIdentityFillsIt() {
    List<String> granted = new ArrayList<>();
    List<ByteBudget.Share> queued = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      ByteBudget.Share share = budget.share("greedy");
      if (share.await(15 * MIB, () -> granted.add("greedy"))) {
        queued.add(share);
      }
    }
    assertThat(queued).hasSize(1 + 24);

    assertThat(budget.share("modest").await(MIB, () -> granted.add("modest"))).isTrue();

    assertThat(granted).containsExactly("greedy", "modest");
    queued.get(5).shrinkTo(0);
    assertThat(budget.share("greedy").await(15 * MIB, () -> {})).isTrue();
  }
}
