package dev.dogear.source.http.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The request that {@code init} was given.
 *
 * @param url without user, query and fragment
 * @param user the name and the password from the URL; empty where it has none
 * @param ca the PEM file of a private CA
 */
public record Target(
    String url,
    Map<String, List<String>> query,
    List<String> user,
    Map<String, String> headers,
    @Nullable String ca) {
  private static final Pattern URL =
      Pattern.compile("(?is)(https?://)(?:([^/?#]*)@)?([^?#]+)(?:\\?([^#]*))?(?:#.*)?");

  /**
   * Takes a URL apart.
   *
   * @throws IllegalArgumentException when it is none
   */
  public static Target of(String url, Map<String, String> headers, @Nullable String ca) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException("the URL must begin with http:// or https:// and a host");
    }
    Map<String, List<String>> query = new LinkedHashMap<>();
    Stream.of(Objects.requireNonNullElse(parts.group(4), "").split("&"))
        .filter(pair -> !pair.isEmpty())
        .map(pair -> halves(pair, '='))
        .forEach(
            pair -> query.computeIfAbsent(pair.get(0), name -> new ArrayList<>()).add(pair.get(1)));
    List<String> user =
        parts.group(2) == null ? List.of() : halves(parts.group(2).replace("+", "%2B"), ':');
    return new Target(parts.group(1) + parts.group(3), query, user, headers, ca);
  }

  /** The last name in the path that says something, such as {@code customers}. */
  public String listing() {
    return Stream.of(url.split("/"))
        .skip(3)
        .map(segment -> segment.replaceFirst("\\.\\w+$", "").replaceAll("[^\\w-]", "_"))
        .filter(segment -> segment.matches("(?!v\\d)[A-Za-z_].{0,62}"))
        .reduce("records", (earlier, later) -> later);
  }

  /** This request with other values for some parameters. */
  Target with(Map<String, String> parameters) {
    Map<String, List<String>> changed = new LinkedHashMap<>(query);
    parameters.forEach((name, value) -> changed.put(name, List.of(value)));
    return new Target(url, changed, user, headers, ca);
  }

  Target with(String name, Object value) {
    return with(Map.of(name, value.toString()));
  }

  Target without(String name) {
    Map<String, List<String>> rest = new LinkedHashMap<>(query);
    rest.remove(name);
    return new Target(url, rest, user, headers, ca);
  }

  /** A parameter's value, where it is a count. */
  Optional<Integer> number(String name) {
    return query.getOrDefault(name, List.of()).stream()
        .filter(text -> text.matches("\\d{1,9}"))
        .map(Integer::valueOf)
        .findFirst();
  }

  private static List<String> halves(String text, char middle) {
    int at = text.indexOf(middle);
    return Stream.of(at < 0 ? text : text.substring(0, at), at < 0 ? "" : text.substring(at + 1))
        .map(half -> URLDecoder.decode(half.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8))
        .toList();
  }
}
