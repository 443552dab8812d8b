package dev.dogear.control;

/** What has been read. */
public record Tally(long records, long pages, long rejected, long repaired) {
  public static final Tally NONE = new Tally(0, 0, 0, 0);
  static final Tally ONE_REJECT = new Tally(0, 0, 1, 0);

  Tally plus(Tally more) {
    return new Tally(
        records + more.records,
        pages + more.pages,
        rejected + more.rejected,
        repaired + more.repaired);
  }

  Tally negated() {
    return new Tally(-records, -pages, -rejected, -repaired);
  }
}
