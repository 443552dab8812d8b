package dev.dogear.pipeline;

import dev.dogear.pipeline.data.Records;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records that go to one table, and what to do with them there.
 *
 * @param table the table that the source names; null for the sink's own
 * @param key the key that the source names for it; empty where it names none
 */
public record Batch(@Nullable String table, List<String> key, Action action, Records records) {
  public enum Action {
    WRITE,
    /** Remove the rows that have these records' keys. */
    DELETE,
    /** Mark every earlier row of the table as deleted. Carries no records. */
    SOFT_DELETE_ALL
  }

  public static Batch of(Records records) {
    return new Batch(null, List.of(), Action.WRITE, records);
  }

  public Batch with(Records others) {
    return new Batch(table, key, action, others);
  }
}
