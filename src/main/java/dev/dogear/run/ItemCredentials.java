package dev.dogear.run;

import static java.util.Objects.requireNonNull;
import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dogear.control.Items;
import dev.dogear.pipeline.ForEach;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A {@code forEach} list whose items hold credentials, under one lease. The control database has
 * only masks of those, so the whole items are kept here.
 */
final class ItemCredentials {
  private final ForEach forEach;
  private final Map<Long, ObjectNode> items = new LinkedHashMap<>();
  private final boolean coversPending;

  /** An item whose credentials alone have changed keeps the id, and so the place, that it had. */
  ItemCredentials(ForEach forEach, List<ObjectNode> now, List<Items.Known> stored) {
    this.forEach = forEach;
    List<Long> likenesses = now.stream().map(this::likeness).toList();
    Map<Long, Long> alikeNow = likenesses.stream().collect(groupingBy(identity(), counting()));
    Map<Long, List<Items.Known>> alikeBefore =
        forEach.tellsApartMasked()
            ? stored.stream().collect(groupingBy(known -> likeness(known.fields())))
            : Map.of();
    for (int at = 0; at < now.size(); at++) {
      long likeness = likenesses.get(at);
      List<Items.Known> before =
          alikeNow.getOrDefault(likeness, 0L) == 1
              ? latest(alikeBefore.getOrDefault(likeness, List.of()))
              : List.of();
      ObjectNode item = now.get(at);
      items.put(before.size() == 1 ? before.get(0).id() : forEach.identify(item), item);
    }
    coversPending =
        stored.stream()
            .filter(Items.Known::pending)
            .map(Items.Known::id)
            .allMatch(items::containsKey);
  }

  /** Whether every item that the run has yet to read is still here. */
  boolean coversPending() {
    return coversPending;
  }

  void forEach(BiConsumer<Long, ObjectNode> action) {
    items.forEach(action);
  }

  ObjectNode get(long id) {
    return requireNonNull(items.get(id));
  }

  private long likeness(ObjectNode item) {
    return forEach.identify(forEach.masked(item));
  }

  /** Those that were in the last list, if any were. */
  private static List<Items.Known> latest(List<Items.Known> alike) {
    List<Items.Known> listed = alike.stream().filter(Items.Known::listed).toList();
    return listed.isEmpty() ? alike : listed;
  }
}
