package dev.dogear.pipeline;

import java.math.BigDecimal;

/** How many records a run may reject: a count, or a percentage of those read. */
public record RejectLimit(BigDecimal amount, boolean percent) {
  public static final RejectLimit DEFAULT = new RejectLimit(BigDecimal.TEN, true);

  public boolean exceededBy(long rejected, long read) {
    BigDecimal most = percent ? amount.multiply(BigDecimal.valueOf(read, 2)) : amount;
    return BigDecimal.valueOf(rejected).compareTo(most) > 0;
  }

  @Override
  public String toString() {
    return amount.toPlainString() + (percent ? "%" : "");
  }
}
