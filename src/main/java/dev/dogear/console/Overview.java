package dev.dogear.console;

import dev.dogear.control.Status;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One page of the pipelines that match a search and a mood.
 *
 * @param mood a {@link Mood#word}; empty for all
 * @param tallies the moods among the pipelines that match the search
 */
public record Overview(
    String search,
    String mood,
    int found,
    List<Tally> tallies,
    List<Glance> rows,
    int page,
    int pages) {
  private static final int PAGE_SIZE = 50;

  public record Tally(Mood mood, long count) {}

  /** A page number beyond the list, which may have shrunk since the link was made, is the last. */
  static Overview of(List<Status> all, String search, String mood, int page, Instant now) {
    String sought = search.strip().toLowerCase(Locale.ROOT);
    List<Glance> found =
        all.stream()
            .filter(status -> status.name().toLowerCase(Locale.ROOT).contains(sought))
            .map(status -> new Glance(status, now))
            .toList();
    List<Tally> tallies =
        Stream.of(Mood.values())
            .map(each -> new Tally(each, found.stream().filter(row -> row.mood() == each).count()))
            .filter(tally -> tally.count() > 0 || tally.mood().word().equals(mood))
            .toList();
    List<Glance> shown =
        found.stream().filter(row -> mood.isEmpty() || row.mood().word().equals(mood)).toList();
    int pages = Math.max(1, (shown.size() + PAGE_SIZE - 1) / PAGE_SIZE);
    int at = Math.max(1, Math.min(page, pages));
    List<Glance> rows = shown.subList((at - 1) * PAGE_SIZE, Math.min(shown.size(), at * PAGE_SIZE));
    return new Overview(search, mood, found.size(), tallies, rows, at, pages);
  }
}
