package dev.dogear.source.http.probe;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tries the usual names of page sizes, offsets and page numbers, of which a page shows nothing. */
record NumberGuesses(Sampler sampler) {
  private static final List<String> LIMITS =
      List.of(
          "limit",
          "per_page",
          "take",
          "page_size",
          "pageSize",
          "size",
          "$top",
          "maxResults",
          "max_results",
          "perPage",
          "count",
          "page[size]",
          "_limit",
          "max-keys",
          "rows",
          "n",
          "top");
  private static final List<String> OFFSETS =
      List.of("offset", "skip", "$skip", "startAt", "page[offset]", "_start", "start", "from");
  private static final List<String> PAGES =
      List.of(
          "page",
          "pageNumber",
          "page_number",
          "page[number]",
          "_page",
          "pageNo",
          "page_no",
          "pageIndex",
          "p");

  /** Names that may as well be filters, where a URL comes with them. */
  private static final Set<String> AMBIGUOUS = Set.of("start", "from", "p");

  private static final int MOST_ALONE = 4;
  private static final int FAR_PAGE = 100_000;

  /** The parameter that sets the page size, and the page of one record that showed it. */
  record Size(String parameter, Sample single) {}

  /** A URL that was copied from a later page, turned back to the first. */
  static Target rewound(Target target) {
    Target first = target;
    for (String name : target.query().keySet()) {
      int number = AMBIGUOUS.contains(name) ? 0 : target.number(name).orElse(0);
      if (OFFSETS.contains(name) && number > 0) {
        first = first.with(name, 0);
      } else if (PAGES.contains(name) && number > 1) {
        // Only the server knows whether its first page is 0 or 1.
        first = first.without(name);
      }
    }
    return first;
  }

  Optional<Size> size(Sample one) {
    List<String> given =
        LIMITS.stream().filter(name -> one.asked().number(name).isPresent()).toList();
    if (one.size() < 2) {
      return given.stream().findFirst().map(name -> new Size(name, one));
    }
    ToIntFunction<Sample> effect =
        page -> !page.beginsLike(one) ? -1 : page.size() == one.size() ? 0 : page.size();
    return honoured(one, given.isEmpty() ? LIMITS : given, effect, Size::new);
  }

  /** An offset is one if a value of 1 brings the second record first. */
  Optional<Guess> offset(Sample one, Target sized) {
    ToIntFunction<Sample> effect =
        page ->
            page.size() == 0
                ? -1
                : one.size() == 1 && page.follows(one) ? 1 : one.ids().indexOf(page.ids().get(0));
    Sample base = new Sample(sized, one.page(), one.clues(), one.ids());
    return honoured(
        base, candidates(OFFSETS, one), effect, (name, shifted) -> secondByOffset(base, name));
  }

  Optional<Guess> page(Sample one) {
    List<String> names = candidates(PAGES, one);
    Map<String, String> all = names.stream().collect(Collectors.toMap(name -> name, name -> "2"));
    if (sampler.guess(one.asked().with(all)).filter(one::beginsLike).isPresent()) {
      return Optional.empty();
    }
    return names.stream().map(name -> page(one, name)).filter(Objects::nonNull).findFirst();
  }

  private Guess secondByOffset(Sample one, String name) {
    Guess guess = Guess.of("offset").sending(name, "start");
    Sample two = sampler.guess(one.asked().with(name, one.size())).orElse(null);
    if (two == null) {
      return sampler.wasNotFound()
          ? guess.endingNotFound(true)
          : guess.failing("the page at offset " + one.size() + " cannot be read");
    }
    return two.size() == 0 || two.follows(one)
        ? guess.leadingTo(two)
        : guess.failing("the page at offset " + one.size() + " repeats records");
  }

  private @Nullable Guess page(Sample one, String name) {
    Sample two = sampler.guess(one.asked().with(name, 2)).orElse(null);
    boolean notFound = sampler.wasNotFound();
    if (two == null ? !notFound : two.size() > 0 && !two.follows(one)) {
      return null;
    }
    Guess guess = Guess.of("page").sending(name, "page");
    Sample atOne = sampler.guess(one.asked().with(name, 1)).orElse(null);
    if (atOne == null || !atOne.beginsLike(one)) {
      if (sampler.guess(one.asked().with(name, 0)).filter(one::beginsLike).isEmpty()) {
        return null;
      }
      guess = guess.set("firstPage", "0");
      two = atOne;
    }
    if (two == null || two.size() == 0) {
      return guess.endingNotFound(notFound);
    }
    return guess
        .leadingTo(two)
        .endingNotFound(
            notFound
                || (sampler.guess(one.asked().with(name, FAR_PAGE)).isEmpty()
                    && sampler.wasNotFound()));
  }

  /**
   * Finds the name that the server reads. All go out in one request, each with another number, and
   * the effect points to the one to try alone.
   *
   * @param effect the number that a page shows to have been read; 0 for none, -1 for anything else
   */
  private <T> Optional<T> honoured(
      Sample one,
      List<String> names,
      ToIntFunction<Sample> effect,
      BiFunction<String, Sample, T> found) {
    Map<String, String> all = new LinkedHashMap<>();
    names.forEach(name -> all.put(name, String.valueOf(all.size() + 1)));
    int shown =
        names.size() == 1
            ? 1
            : sampler.guess(one.asked().with(all)).map(effect::applyAsInt).orElse(-1);
    if (shown == 0) {
      return Optional.empty();
    }
    List<String> order = new ArrayList<>(names);
    if (shown > 0 && shown <= names.size()) {
      order.add(0, order.remove(shown - 1));
    }
    for (String name : order.subList(0, Math.min(order.size(), MOST_ALONE))) {
      Optional<Sample> page =
          sampler.guess(one.asked().with(name, 1)).filter(alone -> effect.applyAsInt(alone) == 1);
      if (page.isPresent()) {
        return Optional.of(found.apply(name, page.get()));
      }
    }
    return Optional.empty();
  }

  /** Names that the URL or the response has come first. A filter of the URL's is left alone. */
  private static List<String> candidates(List<String> names, Sample one) {
    Set<String> known = new HashSet<>(one.asked().query().keySet());
    one.clues().all().forEach(clue -> known.add(clue.name()));
    return names.stream()
        .filter(
            name ->
                !one.asked().query().containsKey(name)
                    || one.asked().number(name).filter(value -> value <= 1).isPresent())
        .sorted(Comparator.comparing(name -> !known.contains(name)))
        .toList();
  }
}
