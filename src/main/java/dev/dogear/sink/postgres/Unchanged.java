package dev.dogear.sink.postgres;

import dev.dogear.pipeline.Incremental;
import dev.dogear.pipeline.jdbc.Sql;
import dev.dogear.pipeline.jdbc.SqlFailure;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Leaves out records that the table has already, by their digests, and notes them in a small table
 * instead of staging them. It applies to runs that are published once, at their end.
 */
final class Unchanged {
  /** Digests in memory across the process. Rows past this are staged like changed ones. */
  private static final int MOST_DIGESTS = 8 << 20;

  private static final Semaphore ALLOWANCE = new Semaphore(MOST_DIGESTS);

  /** Reading the digests pays once this fraction of the table has arrived under one lease. */
  private static final int WORTH_READING = 100;

  /** COPY's binary header, a row's field count and the field's length. */
  private static final int PREAMBLE = 19 + 2 + 4;

  private final String relation;
  private final Entry.Load load;
  private final boolean applies;
  private final List<List<?>> notes = new ArrayList<>();
  private long tableBytes = -1;
  private long arrivedBytes;
  private long @Nullable [] digests;

  Unchanged(Target target, String table, Entry.Load load) {
    Incremental incremental = target.outline().incremental();
    this.relation = relation(target, table);
    this.load = load;
    this.applies =
        !load.appends
            && !target.partial()
            && target.table() != null
            && target.outline().forEach() == null
            && (incremental == null || incremental.window() == null);
  }

  static String relation(Target target, String table) {
    return target.qualified(Names.beside(table, "same"));
  }

  /** Whether any record of the run has been left out. */
  boolean any(Sql sql) {
    return load.comparedWith != 0 && sql.exists("select from " + relation);
  }

  /** The records that were left out, as rows of (digest, sequence). */
  String rows() {
    return "(select unnest(digests) as digest, generate_series(first, first + cardinality(digests) - 1) as sequence from "
        + relation
        + ")";
  }

  /** Their digests alone, with a 0 for each record in between. */
  String digests() {
    return "(select unnest(digests) as digest from " + relation + ")";
  }

  void leaveOut(Sql sql, Rows rows, Layout table, List<String> tableKey) {
    if (!applies
        || load.key.isEmpty()
        || !load.key.equals(tableKey)
        || !table.bookkeeping().contains(Names.DIGEST)) {
      return;
    }
    long[] known = digests != null ? digests : readWhenItPays(sql, rows, table);
    if (known == null) {
      return;
    }
    long[] same = new long[rows.records().size()];
    for (int record = rows.next(0); record < same.length; record = rows.next(record + 1)) {
      if (!rows.removes(record) && Arrays.binarySearch(known, rows.digest(record)) >= 0) {
        same[record] = rows.digest(record);
        rows.leaveOut(record);
      }
    }
    if (Arrays.stream(same).anyMatch(digest -> digest != 0)) {
      notes.add(List.of(rows.pass().id(), rows.sequence(0), same));
    }
  }

  void flush(Sql sql) {
    sql.executeEach("insert into " + relation + " values (?, ?, ?)", notes, note -> note);
    notes.clear();
  }

  void takeBack(Sql sql, long[] passes) {
    if (load.comparedWith != 0) {
      sql.execute("delete from " + relation + " where pass = any (?)", (Object) passes);
    }
  }

  void release() {
    ALLOWANCE.release(digests == null ? 0 : digests.length);
    digests = null;
  }

  private long @Nullable [] readWhenItPays(Sql sql, Rows rows, Layout table) {
    tableBytes =
        tableBytes >= 0
            ? tableBytes
            : sql.number("select pg_relation_size(?::regclass)", table.relation());
    arrivedBytes += rows.records().weight();
    if (arrivedBytes * WORTH_READING < tableBytes || tableBytes == 0) {
      return null;
    }
    if (load.comparedWith == 0) {
      load.comparedWith = Relations.storage(sql, table.relation());
      sql.execute(
          "create table "
              + relation
              + " (pass bigint, first bigint, digests bigint[]); alter table "
              + relation
              + " alter digests set storage external");
    }
    int allowed = ALLOWANCE.drainPermits();
    try {
      digests = read(sql, table, allowed);
    } finally {
      ALLOWANCE.release(allowed - (digests == null ? 0 : digests.length));
    }
    return digests;
  }

  private static long[] read(Sql sql, Layout table, int most) {
    String query =
        "copy (select coalesce(string_agg(int8send(digest), ''), '') from (select "
            + Names.DIGEST
            + " from "
            + table.relation()
            + " where "
            + Names.EDITED
            + " is null limit "
            + most
            + ") known (digest)) to stdout (format binary)";
    try {
      org.postgresql.copy.CopyOut copy =
          sql.connection().unwrap(PGConnection.class).getCopyAPI().copyOut(query);
      byte[] row = copy.readFromCopy();
      while (copy.readFromCopy() != null) {
        // Only the trailer follows.
      }
      long[] digests = new long[(row.length - PREAMBLE) / Long.BYTES];
      ByteBuffer.wrap(row, PREAMBLE, row.length - PREAMBLE).asLongBuffer().get(digests);
      Arrays.sort(digests);
      return digests;
    } catch (SQLException refusal) {
      throw new SqlFailure(refusal);
    }
  }
}
