package dev.dogear.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PaceTest {
  @Test
  void turnsAreEvenlySpacedFromTheFirstWithNoBurst() {
    Pace pace = Pace.of(Pace.Rate.parse("48/2d"));

    assertThat(pace.takeTurn()).isZero();
    assertThat(pace.takeTurn()).isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
  }

  @Test
  void aRestartPutsTheNextTurnAWholeIntervalAway() {
    Pace pace = Pace.of(Pace.Rate.parse("1/h"));
    pace.restart();

    assertThat(pace.takeTurn()).isBetween(Duration.ofMinutes(50), Duration.ofHours(1));
  }
}
