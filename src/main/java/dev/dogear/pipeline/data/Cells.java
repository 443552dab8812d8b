package dev.dogear.pipeline.data;

import java.util.Arrays;

/** The growing arrays behind {@link Records}. */
final class Cells {
  byte[] bytes;
  int[] fields;
  byte[] kinds;
  int[] offsets;
  int count;

  Cells(int expectedBytes) {
    int expectedCells = 16 + Math.min(expectedBytes / 24, 1 << 15);
    bytes = new byte[expectedBytes];
    fields = new int[expectedCells];
    kinds = new byte[expectedCells];
    offsets = new int[expectedCells + 1];
  }

  int used() {
    return offsets[count];
  }

  @SuppressWarnings("EnumOrdinal") // never stored
  void add(int field, Kind kind, byte[] from, int offset, int length) {
    int used = used();
    if (length > bytes.length - used) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(used, length), used + used / 2));
    }
    if (count == fields.length) {
      fields = Arrays.copyOf(fields, 2 * count);
      kinds = Arrays.copyOf(kinds, 2 * count);
      offsets = Arrays.copyOf(offsets, 2 * count + 1);
    }
    System.arraycopy(from, offset, bytes, used, length);
    fields[count] = field;
    kinds[count] = (byte) kind.ordinal();
    offsets[++count] = used + length;
  }
}
