package dev.dogear.control;

import dev.dogear.pipeline.MarkFormat;
import dev.dogear.pipeline.data.Hashes;
import java.math.BigDecimal;
import java.time.ZoneOffset;

/**
 * How far the changes have been read.
 *
 * @param format the name of the {@link dev.dogear.pipeline.MarkFormat} that it was read in
 * @param edge digests of the records at this very value, where they must not be delivered again
 */
public record Watermark(BigDecimal value, String format, Hashes edge) {
  /** As a person would read it. */
  public String text() {
    return new MarkFormat(format, ZoneOffset.UTC).isTime()
        ? MarkFormat.instant(value).toString()
        : value.toPlainString();
  }
}
