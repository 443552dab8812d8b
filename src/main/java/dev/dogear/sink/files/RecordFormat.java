package dev.dogear.sink.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;

/** How a file of records is written. */
interface RecordFormat {
  String fileName();

  /** Starts a file whose records have no fields but these. */
  Writer begin(Set<String> fields, OutputStream out) throws IOException;

  interface Writer {
    /** Adds the records in the next {@code size} bytes, which are JSON lines. */
    void write(InputStream lines, int size) throws IOException;
  }
}
