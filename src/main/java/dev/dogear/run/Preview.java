package dev.dogear.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dogear.pipeline.Page;
import dev.dogear.pipeline.Pipeline;
import dev.dogear.pipeline.TokenStore;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The first page of a pipeline as its sink would get it. Nothing is written. */
public final class Preview {
  private Preview() {}

  /**
   * Reads and shapes the first page.
   *
   * @param each the {@code forEach} item to read it for
   */
  public static Page firstPage(
      Pipeline pipeline, @Nullable JsonNode each, TokenStore tokens, Instant now) {
    throw new UnsupportedOperationException();
  }
}
