package dev.dogear.source.http.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tells from a CSV text's first rows what separates its values. */
final class CsvDelimiter {
  private static final List<Character> USUAL = List.of(',', ';', '\t', '|');
  private static final int SAMPLE_ROWS = 20;

  /** How many values the header and the rows after it have, when cut at a delimiter. */
  private record Cut(char delimiter, int header, List<Integer> rows) {
    long fittingRows() {
      return rows.stream().filter(width -> width == header).count();
    }

    boolean splitsEveryRow() {
      return rows.size() > 1 && rows.stream().allMatch(width -> width > 1);
    }
  }

  private CsvDelimiter() {}

  static char of(String text) throws IOException {
    List<Cut> cuts = new ArrayList<>();
    for (char delimiter : USUAL) {
      cuts.add(cut(text, delimiter));
    }
    Optional<Cut> best =
        cuts.stream()
            .filter(cut -> cut.header() > 1)
            .max(Comparator.comparingLong(Cut::fittingRows).thenComparingInt(Cut::header));
    if (best.isEmpty() && cuts.stream().anyMatch(Cut::splitsEveryRow)) {
      throw CsvBody.titleAboveHeader();
    }
    return best.map(Cut::delimiter).orElse(',');
  }

  private static Cut cut(String text, char delimiter) throws IOException {
    List<Integer> widths = new ArrayList<>();
    try (CsvRows rows = CsvRows.of(text, delimiter)) {
      for (List<String> row = rows.next();
          !row.isEmpty() && widths.size() <= SAMPLE_ROWS;
          row = rows.next()) {
        widths.add(row.size());
      }
    } catch (JsonProcessingException quotesDoNotFit) {
      widths.add(0);
    }
    return widths.isEmpty()
        ? new Cut(delimiter, 0, widths)
        : new Cut(delimiter, widths.get(0), widths.subList(1, widths.size()));
  }
}
