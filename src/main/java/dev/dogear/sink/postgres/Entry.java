package dev.dogear.sink.postgres;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the ledger knows about one table. Its JSON is a stored format: never rename a field. */
final class Entry {
  /** Whether every row in it came from Dogear. */
  public boolean ours;

  /** The columns that Dogear writes. Others in the table are left alone. */
  public Map<String, Column> columns = new LinkedHashMap<>();

  /** The key that the published rows are unique by. */
  public List<String> key = List.of();

  /** The last run that finished appending. */
  public long appended;

  /** The run that is writing; null when none is. */
  public @Nullable Load load;

  /** What one run has written so far. */
  static final class Load {
    public long run;
    public boolean appends;
    public List<String> key = List.of();

    /** The staging table's columns; null before there is one. */
    public @Nullable Map<String, Column> staged;

    /** How many records have been taken in. */
    public long sequence;

    public boolean removes;
    public boolean softDeletes;

    /** The table's {@link Relations#storage} when unchanged records began to be left out, or 0. */
    public long comparedWith;
  }
}
