package dev.dogear.control;

import dev.dogear.pipeline.Pipeline;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline file that a control record's place belongs to.
 *
 * @param readsOnlyNew whether it keeps a position or a watermark from run to run
 * @param retired fingerprints that this one has replaced, newest first
 */
public record Definition(
    String fingerprint,
    Instant adoptedAt,
    List<String> retired,
    String schedule,
    int limit,
    boolean readsOnlyNew) {
  private static final int REMEMBERED = 8;

  /** The pipeline's definition, following on an earlier one if there is any. */
  public static Definition of(Pipeline pipeline, @Nullable Definition before, Instant now) {
    String fingerprint = pipeline.origin().fingerprint();
    String schedule = pipeline.schedule().text();
    if (before == null) {
      return new Definition(
          fingerprint, now, List.of(), schedule, pipeline.limit(), pipeline.readsOnlyNew());
    }
    if (before.fingerprint.equals(fingerprint)) {
      return new Definition(
          fingerprint,
          before.adoptedAt,
          before.retired,
          schedule,
          pipeline.limit(),
          pipeline.readsOnlyNew());
    }
    List<String> retired =
        Stream.concat(Stream.of(before.fingerprint), before.retired.stream())
            .filter(other -> !other.equals(fingerprint))
            .limit(REMEMBERED)
            .toList();
    return new Definition(
        fingerprint, now, retired, schedule, pipeline.limit(), pipeline.readsOnlyNew());
  }
}
