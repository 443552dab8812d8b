package dev.dogear.sink.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.dogear.pipeline.data.Json;
import dev.dogear.pipeline.data.Records;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.postgresql.copy.CopyIn;

/** Writes rows in COPY's text format, from the bytes of their cells. */
final class CopyText {
  private static final int CHUNK = 1 << 16;
  private static final byte[] ESCAPES = new byte[256];

  static {
    ESCAPES['\\'] = '\\';
    ESCAPES['\t'] = 't';
    ESCAPES['\n'] = 'n';
    ESCAPES['\r'] = 'r';
  }

  private final CopyIn copy;
  private final Map<String, Integer> slots = new HashMap<>();
  private final Input[] inputs;
  private final String[] bookkeeping;
  private final int[] cells;
  private final byte[] buffer = new byte[2 * CHUNK];
  private int used;

  CopyText(CopyIn copy, Map<String, Column> columns, List<String> bookkeeping) {
    this.copy = copy;
    this.inputs = columns.values().stream().map(Input::of).toArray(Input[]::new);
    this.bookkeeping = bookkeeping.toArray(String[]::new);
    this.cells = new int[columns.size()];
    columns.keySet().forEach(name -> slots.put(name, slots.size()));
  }

  void write(Rows rows) throws SQLException {
    Records records = rows.records();
    int[] slotOf = rows.columnNames().mapToInt(name -> slots.getOrDefault(name, -1)).toArray();
    for (int record = rows.next(0); record < records.size(); record = rows.next(record + 1)) {
      writeRow(rows, record, slotOf);
    }
  }

  void flush() throws SQLException {
    copy.writeToCopy(buffer, 0, used);
    used = 0;
  }

  private void writeRow(Rows rows, int record, int[] slotOf) throws SQLException {
    Records records = rows.records();
    boolean removes = rows.removes(record);
    Arrays.fill(cells, -1);
    for (int cell = records.firstCell(record); cell < records.firstCell(record + 1); cell++) {
      int field = records.field(cell);
      if (slotOf[field] >= 0 && (!removes || rows.isKey(field))) {
        cells[slotOf[field]] = cell;
      }
    }
    for (int slot = 0; slot < cells.length; slot++) {
      writeCell(rows, cells[slot], inputs[slot]);
      endField();
    }
    for (String column : bookkeeping) {
      switch (column) {
        case Names.PASS -> number(rows.pass().id());
        case Names.SEQUENCE -> number(rows.sequence(record));
        case Names.DIGEST -> number(rows.digest(record));
        case Names.ITEM -> number(rows.pass().item());
        case Names.REMOVE -> number(removes ? 1 : 0);
        default -> escape(present(rows, record));
      }
      endField();
    }
    buffer[used - 1] = '\n';
  }

  private void writeCell(Rows rows, int cell, Input input) throws SQLException {
    Records records = rows.records();
    if (cell < 0 || input.isNull(records, cell, rows.isKey(records.field(cell)))) {
      buffer[used++] = '\\';
      buffer[used++] = 'N';
      return;
    }
    String converted = input.converted(records, cell);
    if (converted != null) {
      escape(converted);
    } else {
      escape(records.bytes(), records.offset(cell), records.offset(cell) + records.length(cell));
    }
  }

  /** The columns that a partial record has, as a JSON array. */
  private static String present(Rows rows, int record) {
    Records records = rows.records();
    return Json.write(
        IntStream.range(records.firstCell(record), records.firstCell(record + 1))
            .mapToObj(cell -> rows.column(records.field(cell)))
            .toList());
  }

  private void number(long value) {
    used = NumberOutput.outputLong(value, buffer, used);
  }

  private void escape(String text) throws SQLException {
    byte[] bytes = text.getBytes(UTF_8);
    escape(bytes, 0, bytes.length);
  }

  private void escape(byte[] bytes, int from, int to) throws SQLException {
    for (int at = from; at < to; ) {
      makeRoom();
      int filled = used;
      for (int end = Math.min(to, at + CHUNK / 4); at < end; at++) {
        byte escaped = ESCAPES[bytes[at] & 0xFF];
        if (escaped != 0) {
          buffer[filled++] = '\\';
          buffer[filled++] = escaped;
        } else {
          buffer[filled++] = bytes[at];
        }
      }
      used = filled;
    }
  }

  private void endField() throws SQLException {
    makeRoom();
    buffer[used++] = '\t';
  }

  /** After this, at least a chunk is free. */
  private void makeRoom() throws SQLException {
    if (used >= CHUNK) {
      flush();
    }
  }
}
