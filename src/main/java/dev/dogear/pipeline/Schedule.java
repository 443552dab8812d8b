package dev.dogear.pipeline;

import java.time.Instant;

/** When runs are due. */
public interface Schedule {
  /** When the first run is due: the next cron time, or now for an interval. */
  Instant first(Instant now);

  /** When the next run is due, seen from {@code now}. */
  Instant next(Instant now);

  /** The schedule as typed, with its zone. It differs whenever the times do. */
  String text();
}
