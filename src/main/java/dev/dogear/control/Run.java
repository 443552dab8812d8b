package dev.dogear.control;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run in a pipeline's history.
 *
 * @param records records read, rejected ones included
 * @param repaired NULs and lone surrogates that became U+FFFD
 * @param total the records that the source says it has
 * @param items how many {@code forEach} items the run has; 0 without
 * @param workMillis time spent working, without the waits between ticks
 */
public record Run(
    long id,
    Outcome outcome,
    Instant startedAt,
    @Nullable Instant finishedAt,
    long records,
    long pages,
    long rejected,
    long repaired,
    @Nullable Long total,
    long items,
    long itemsDone,
    long workMillis) {

  public enum Outcome {
    RUNNING,
    FINISHED,
    ABANDONED
  }

  /** Such as {@code 1234 records, 2 rejected}. */
  public String counts() {
    return records
        + (records == 1 ? " record" : " records")
        + (rejected > 0 ? ", " + rejected + " rejected" : "")
        + (repaired > 0 ? ", " + repaired + " characters replaced" : "");
  }
}
