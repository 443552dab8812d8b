package dev.dogear.sink.postgres;

enum Mode {
  REPLACE,
  MERGE,
  APPEND
}
