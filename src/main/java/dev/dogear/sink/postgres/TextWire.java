package dev.dogear.sink.postgres;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.nio.ByteBuffer;

/** COPY's text format, which every type reads. */
@SuppressWarnings("ByteBufferBackingArray") // CopyBuffer allocates it, with no offset
final class TextWire implements Wire {
  private static final byte TAB = '\t';
  private static final byte[] ESCAPES = new byte[256];

  static {
    ESCAPES['\\'] = '\\';
    ESCAPES['\t'] = 't';
    ESCAPES['\n'] = 'n';
    ESCAPES['\r'] = 'r';
  }

  private final CopyBuffer buffer;
  private boolean first;

  TextWire(CopyBuffer buffer) {
    this.buffer = buffer;
  }

  @Override
  public String options() {
    return "";
  }

  @Override
  public void startRow(int fields) {
    first = true;
  }

  @Override
  public void value(int column, byte[] text, int offset, int length) {
    startField();
    for (int at = offset; at < offset + length; ) {
      ByteBuffer room = buffer.room();
      byte[] into = room.array();
      int filled = room.position();
      for (int end = Math.min(offset + length, at + CopyBuffer.MOST_ROOM / 2); at < end; at++) {
        byte escaped = ESCAPES[text[at] & 0xFF];
        if (escaped != 0) {
          into[filled++] = '\\';
        }
        into[filled++] = escaped != 0 ? escaped : text[at];
      }
      room.position(filled);
    }
  }

  @Override
  public void nothing() {
    startField().put((byte) '\\').put((byte) 'N');
  }

  @Override
  public void bigint(long value) {
    ByteBuffer room = startField();
    room.position(NumberOutput.outputLong(value, room.array(), room.position()));
  }

  @Override
  public void endRow() {
    buffer.room().put((byte) '\n');
  }

  @Override
  public void end() {
    buffer.flush();
  }

  private ByteBuffer startField() {
    ByteBuffer room = first ? buffer.room() : buffer.room().put(TAB);
    first = false;
    return room;
  }
}
