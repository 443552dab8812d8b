package dev.dogear.pipeline.spec;

import dev.dogear.pipeline.Outline;
import dev.dogear.pipeline.Sink;
import dev.dogear.pipeline.Source;

/** A {@code sink.type}, found through {@link java.util.ServiceLoader}. */
public interface SinkType extends Variant {
  /** Builds the sink and notes contradictions in its settings. Contacts nothing. */
  Sink create(Settings settings, Outline outline, Source source);
}
