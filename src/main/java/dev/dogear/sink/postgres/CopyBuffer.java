package dev.dogear.sink.postgres;

import static java.util.Objects.requireNonNull;

import dev.dogear.pipeline.jdbc.SqlFailure;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Collects COPY data and sends it in chunks, so that the server works while more is written. */
final class CopyBuffer {
  /** The most that one call of {@link #room} can promise. */
  static final int MOST_ROOM = 1 << 17;

  private static final int CHUNK = 1 << 16;

  private final ByteBuffer bytes = ByteBuffer.allocate(CHUNK + MOST_ROOM);
  private @Nullable CopyIn copy;

  void sendTo(CopyIn started) {
    copy = started;
  }

  /** The buffer to write to, with at least {@link #MOST_ROOM} bytes free. */
  ByteBuffer room() {
    if (bytes.position() >= CHUNK) {
      flush();
    }
    return bytes;
  }

  void flush() {
    try {
      requireNonNull(copy).writeToCopy(bytes.array(), 0, bytes.position());
      bytes.clear();
    } catch (SQLException refusal) {
      throw new SqlFailure(refusal);
    }
  }
}
