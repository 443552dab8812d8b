package dev.dogear.sink.postgres;

import dev.dogear.pipeline.jdbc.Sql;
import dev.dogear.pipeline.jdbc.SqlFailure;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** The digests of a table's rows, in a hash table of about ten bytes a row. */
final class KnownDigests {
  /** Across the process. Records whose digest finds no room are staged like changed ones. */
  private static final Semaphore ALLOWANCE = new Semaphore(5_000_000);

  /** COPY's binary header, a row's field count and the field's length. */
  private static final int PREAMBLE = 19 + 2 + 4;

  private final int count;
  private final long[] slots;

  private KnownDigests(ByteBuffer digests) {
    count = digests.remaining() / Long.BYTES;
    slots = new long[count + count / 3 + 1];
    while (digests.hasRemaining()) {
      long digest = digests.getLong();
      slots[slotOf(digest)] = digest;
    }
  }

  static KnownDigests read(Sql sql, String table) {
    int allowed = ALLOWANCE.drainPermits();
    int used = 0;
    try {
      CopyOut copy =
          sql.connection()
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut(
                  """
              copy (select coalesce(string_agg(int8send(_dogear_digest), ''), '')
                    from (select _dogear_digest from %s where coalesce(not _dogear_edited, true) limit %d) known)
              to stdout (format binary)
              """
                      .formatted(table, allowed));
      byte[] row = copy.readFromCopy();
      while (copy.readFromCopy() != null) {
        // Only the trailer follows.
      }
      KnownDigests known = new KnownDigests(ByteBuffer.wrap(row, PREAMBLE, row.length - PREAMBLE));
      used = known.count;
      return known;
    } catch (SQLException refusal) {
      throw new SqlFailure(refusal);
    } finally {
      ALLOWANCE.release(allowed - used);
    }
  }

  boolean contains(long digest) {
    return slots[slotOf(digest)] != 0;
  }

  void release() {
    ALLOWANCE.release(count);
  }

  /** Digests are evenly spread already, so their high bits pick the slot. */
  private int slotOf(long digest) {
    int slot = (int) (((digest >>> 32) * slots.length) >>> 32);
    while (slots[slot] != 0 && slots[slot] != digest) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }
}
