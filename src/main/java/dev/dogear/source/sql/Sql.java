package dev.dogear.source.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of SQL with a {@code ?} for each of its parameters. */
record Sql(String text, List<@Nullable Object> parameters) {
  static final Sql NONE = of("");

  static Sql of(String text, @Nullable Object... parameters) {
    return new Sql(text, Arrays.asList(parameters));
  }

  static Sql join(String between, List<Sql> pieces) {
    List<@Nullable Object> parameters = new ArrayList<>();
    pieces.forEach(piece -> parameters.addAll(piece.parameters));
    return new Sql(pieces.stream().map(Sql::text).collect(joining(between)), parameters);
  }

  Sql then(Sql more) {
    return join("", List.of(this, more));
  }

  Sql then(String more) {
    return new Sql(text + more, parameters);
  }

  Sql within(String before, String after) {
    return new Sql(before + text + after, parameters);
  }
}
