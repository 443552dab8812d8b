package dev.dogear.source.http.probe;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A way of paging that an API seems to have.
 *
 * @param pagination the keys of that section, {@code type} first
 * @param parameters the placeholder that each query parameter takes
 * @param second page two, where it could be read this way
 * @param remark why it could not, for a person
 * @param endsNotFound whether the page after the last is a 404
 */
record Guess(
    Map<String, String> pagination,
    Map<String, String> parameters,
    @Nullable Sample second,
    @Nullable String remark,
    boolean endsNotFound) {

  static Guess of(String type) {
    return new Guess(Map.of("type", type), Map.of(), null, null, false);
  }

  String type() {
    return requireNonNull(pagination.get("type"));
  }

  boolean isProved() {
    return second != null;
  }

  Guess set(String key, String value) {
    return new Guess(plus(pagination, key, value), parameters, second, remark, endsNotFound);
  }

  Guess sending(String parameter, String placeholder) {
    return new Guess(
        pagination, plus(parameters, parameter, placeholder), second, remark, endsNotFound);
  }

  /** Proved, if that is page two. An empty one shows only that the server has read the position. */
  Guess leadingTo(Sample next) {
    return new Guess(pagination, parameters, next.size() > 0 ? next : null, remark, endsNotFound);
  }

  Guess failing(String why) {
    return new Guess(pagination, parameters, null, why, endsNotFound);
  }

  Guess endingNotFound(boolean notFound) {
    return new Guess(pagination, parameters, second, remark, notFound);
  }

  private static Map<String, String> plus(Map<String, String> map, String key, String value) {
    Map<String, String> more = new LinkedHashMap<>(map);
    more.put(key, value);
    return more;
  }
}
