package dev.dogear.pipeline.spec;

import dev.dogear.pipeline.Outline;
import dev.dogear.pipeline.Source;

/** A {@code source.type}, found through {@link java.util.ServiceLoader}. */
public interface SourceType extends Variant {
  /** Builds the source and notes contradictions in its settings. Contacts nothing. */
  Source create(Settings settings, Outline outline);
}
