package dev.dogear.control;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The way that a tick went. */
public enum Branch {
  /** Nothing was due. */
  FINISHED,
  /** It took a step. */
  EXTRACTING,
  ERROR,
  /** Paused, told to wait by the source, or held by another process. */
  WAITING;

  @JsonValue
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
