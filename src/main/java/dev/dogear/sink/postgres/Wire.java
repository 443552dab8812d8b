package dev.dogear.sink.postgres;

/** One of COPY's formats. It spells fields and rows, and decides nothing about values. */
interface Wire {
  /** What follows {@code from stdin}. */
  String options();

  void startRow(int fields);

  /** A field, from the UTF-8 text that its column's type reads. */
  void value(int column, byte[] text, int offset, int length);

  void nothing();

  void bigint(long value);

  void endRow();

  void end();
}
