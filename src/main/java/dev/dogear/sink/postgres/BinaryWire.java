package dev.dogear.sink.postgres;

import dev.dogear.pipeline.data.Kind;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Set;

/** COPY's binary format, for the four types that are inferred. The server reads it 30% faster. */
final class BinaryWire implements Wire {
  private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0};
  private static final byte JSONB_VERSION = 1;

  private final CopyBuffer buffer;
  private final Kind[] kinds;

  /** Each column must be one that {@link #takes} its values. */
  BinaryWire(CopyBuffer buffer, Collection<Column> columns) {
    this.buffer = buffer;
    this.kinds = columns.stream().map(Column::kind).toArray(Kind[]::new);
    buffer.room().put(SIGNATURE).putInt(0).putInt(0);
  }

  /** Whether cells of these kinds can go into the column with no reading by the server. */
  static boolean takes(Column column, Set<Kind> cells) {
    Kind kind = column.kind();
    return kind == Kind.TEXT
        || kind == Kind.JSON
        || (kind != null && cells.stream().allMatch(cell -> cell == kind || cell == Kind.NULL));
  }

  @Override
  public String options() {
    return " (format binary)";
  }

  @Override
  public void startRow(int fields) {
    buffer.room().putShort((short) fields);
  }

  @Override
  public void value(int column, byte[] text, int offset, int length) {
    ByteBuffer room = buffer.room();
    switch (kinds[column]) {
      case BOOLEAN -> room.putInt(1).put((byte) (text[offset] == 't' ? 1 : 0));
      case NUMBER -> BinaryNumeric.write(text, offset, offset + length, room);
      case JSON -> copy(room.putInt(length + 1).put(JSONB_VERSION), text, offset, length);
      default -> copy(room.putInt(length), text, offset, length);
    }
  }

  @Override
  public void nothing() {
    buffer.room().putInt(-1);
  }

  @Override
  public void bigint(long value) {
    buffer.room().putInt(Long.BYTES).putLong(value);
  }

  @Override
  public void endRow() {}

  @Override
  public void end() {
    buffer.room().putShort((short) -1);
    buffer.flush();
  }

  private void copy(ByteBuffer room, byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; room = buffer.room()) {
      int part = Math.min(length - done, room.remaining());
      room.put(bytes, offset + done, part);
      done += part;
    }
  }
}
