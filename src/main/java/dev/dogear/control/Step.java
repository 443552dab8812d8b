package dev.dogear.control;

import java.util.Optional;
import java.util.stream.Stream;

/** The values of the control record's {@code step} that make sense. */
public enum Step {
  FINISHED,
  EXTRACTING_DATA,
  ERROR;

  public static Optional<Step> named(String name) {
    return Stream.of(values()).filter(step -> step.name().equals(name)).findFirst();
  }
}
