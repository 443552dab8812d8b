package dev.dogear.source.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of SQL with a {@code ?} for each of its parameters. */
record Fragment(String text, List<@Nullable Object> parameters) {
  static final Fragment NONE = of("");

  static Fragment of(String text, @Nullable Object... parameters) {
    return new Fragment(text, Arrays.asList(parameters));
  }

  static Fragment join(String between, List<Fragment> pieces) {
    List<@Nullable Object> parameters = new ArrayList<>();
    pieces.forEach(piece -> parameters.addAll(piece.parameters));
    return new Fragment(pieces.stream().map(Fragment::text).collect(joining(between)), parameters);
  }

  Fragment then(Fragment more) {
    return join("", List.of(this, more));
  }

  Fragment then(String more) {
    return new Fragment(text + more, parameters);
  }

  Fragment within(String before, String after) {
    return new Fragment(before + text + after, parameters);
  }
}
