package dev.dogear.control;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The run under way: what it has read, and how far it has got with its duties. */
public final class OpenRun {
  long id;
  Instant startedAt;
  Tally tally = Tally.NONE;
  long workMillis;
  @Nullable Long total;
  long items;
  long itemsDone;
  @Nullable String firstRejection;

  /** Whether the sink has taken back what earlier runs abandoned. */
  public boolean tidied;

  /** Whether some record had the incremental field. */
  public boolean sawField;

  /** Whether a function has sent records for a table with no key. */
  public boolean sawKeyless;

  /** A hash of the {@code forEach} settings that the items were listed from; null before. */
  public @Nullable Long listedFrom;

  /** Whether all that is complete is published, and only failed items are left. */
  public boolean settled;

  /** When failed items stop being retried alone and a new run begins. */
  public @Nullable Instant expires;

  @JsonCreator
  OpenRun() {
    this(0, Instant.EPOCH);
  }

  OpenRun(long id, Instant startedAt) {
    this.id = id;
    this.startedAt = startedAt;
  }

  public long id() {
    return id;
  }

  public Instant startedAt() {
    return startedAt;
  }

  public Tally tally() {
    return tally;
  }

  /** The reason that the first rejected record was given. */
  public @Nullable String firstRejection() {
    return firstRejection;
  }

  public void expect(@Nullable Long records) {
    total = records == null ? total : records;
  }

  Run summary(Run.Outcome outcome, @Nullable Instant finishedAt) {
    return new Run(
        id,
        outcome,
        startedAt,
        finishedAt,
        tally.records(),
        tally.pages(),
        tally.rejected(),
        tally.repaired(),
        total,
        items,
        itemsDone,
        workMillis);
  }
}
