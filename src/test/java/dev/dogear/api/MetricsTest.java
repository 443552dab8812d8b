package dev.dogear.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dogear.control.Status;
import dev.dogear.testing.Statuses;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  @Test
  void aPipelineIsOverdueFromWhenItsNextWorkWasDue() {
    Instant hourAgo = NOW.minusSeconds(3600);
    List<Status> statuses =
        List.of(
            Statuses.idle("a-on-time", "FINISHED", hourAgo, NOW.plusSeconds(5)),
            Statuses.idle("b-late", "FINISHED", hourAgo, NOW.minusSeconds(70)),
            Statuses.idle("c-left-in-mid-run", "EXTRACTING_DATA", hourAgo, null),
            Statuses.idle("d-parked", "EXTRACTING_DATA", hourAgo, NOW.plusSeconds(5)),
            Statuses.idle("e-new", "FINISHED", null, null));

    assertThat(values(Metrics.of(statuses, 0, NOW), "dogear_pipeline_overdue_seconds"))
        .containsExactly(0.0, 70.0, 3600.0, 0.0, 0.0);
  }

  @Test
  void aStepThatMakesNoSenseCountsAsAnError() {
    MetricSnapshots metrics = Metrics.of(List.of(Statuses.idle("a", "DONE", null, null)), 0, NOW);

    assertThat(values(metrics, "dogear_pipeline_error")).containsExactly(1.0);
  }

  @Test
  void withoutTheDatabaseAScrapeSaysSoAndClaimsNothingOfPipelines() {
    MetricSnapshots metrics = Metrics.of(null, 2, NOW);

    assertThat(metrics).hasSize(2);
    assertThat(values(metrics, "dogear_database_up")).containsExactly(0.0);
    assertThat(values(metrics, "dogear_broken_files")).containsExactly(2.0);
  }

  private static List<Double> values(MetricSnapshots metrics, String name) {
    return metrics.stream()
        .filter(metric -> metric.getMetadata().getName().equals(name))
        .flatMap(metric -> ((GaugeSnapshot) metric).getDataPoints().stream())
        .map(GaugeSnapshot.GaugeDataPointSnapshot::getValue)
        .toList();
  }
}
