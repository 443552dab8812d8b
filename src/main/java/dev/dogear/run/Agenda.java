package dev.dogear.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dogear.control.Items;
import dev.dogear.control.Listing;
import dev.dogear.control.OpenRun;
import dev.dogear.pipeline.Catalog;
import dev.dogear.pipeline.Commit;
import dev.dogear.pipeline.Failure;
import dev.dogear.pipeline.ForEach;
import dev.dogear.pipeline.Pipeline;
import dev.dogear.pipeline.data.Hashes;
import dev.dogear.pipeline.data.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The listings that a run has yet to read: its only one, or its {@code forEach} items. */
final class Agenda {
  /** Enough that fetchers need not wait for a commit, few enough for flat memory. */
  private static final int AHEAD = 1000;

  private final Writing writing;
  private final Pipeline pipeline;
  private final Catalog catalog;

  /** Items with credentials, by their ids: the control database gets only masks of those. */
  private final Map<Long, ObjectNode> unstored = new LinkedHashMap<>();

  private long handedOut;
  private boolean exhausted;

  Agenda(Writing writing, Catalog catalog) {
    this.writing = writing;
    this.pipeline = writing.lease().pipeline();
    this.catalog = catalog;
  }

  /** Lists the items when a run opens, when failed ones are tried again, and after an edit. */
  void prepare() {
    ForEach forEach = pipeline.outline().forEach();
    if (forEach == null) {
      return;
    }
    OpenRun run = writing.lease().progress().run();
    long settings = Hashes.of(Json.write(forEach.values()));
    if (!forEach.credentials().isEmpty()) {
      writing.commitAlone(
          commit -> list(forEach, commit, item -> unstored.put(forEach.identify(item), item)));
    }
    // An item that has left the parent's table has taken its credentials along.
    long listing = settings + unstored.keySet().stream().mapToLong(Long::longValue).sum();
    if (run.settled || !Objects.equals(run.listedFrom, listing)) {
      writing.commitAlone(
          commit ->
              commit
                  .items()
                  .list(
                      listing,
                      forEach.credentials().isEmpty()
                          ? items -> list(forEach, commit, items)
                          : unstored.values()::forEach));
    }
  }

  /** The listing's item with its secrets; null without {@code forEach}. For any thread. */
  @Nullable JsonNode whole(Listing listing) {
    JsonNode stored = listing.each();
    return stored == null || !unstored.isEmpty()
        ? unstored.get(listing.item())
        : Json.mapStrings(stored, pipeline.secrets()::unseal);
  }

  /** More listings to start, seeing how many are under way. None is handed out twice. */
  List<Listing> next(int underWay) {
    if (exhausted || underWay > AHEAD / 2) {
      return List.of();
    }
    if (pipeline.outline().forEach() == null) {
      exhausted = true;
      Listing only = writing.lease().progress().listing();
      return only.phase() == Listing.Phase.DONE ? List.of() : List.of(only);
    }
    List<Items.Pending> pending = writing.look(items -> items.pending(handedOut, AHEAD - underWay));
    exhausted = pending.size() < AHEAD - underWay;
    handedOut = pending.isEmpty() ? handedOut : pending.get(pending.size() - 1).ordinal();
    return pending.stream().map(Items.Pending::listing).toList();
  }

  private void list(ForEach forEach, Commit commit, Consumer<ObjectNode> items) {
    String parent = forEach.pipeline();
    if (parent == null) {
      forEach.values().forEach(items);
      return;
    }
    catalog
        .read()
        .find(parent)
        .orElseThrow(
            () ->
                new Failure(
                    "forEach.pipeline: there is no working pipeline file for '" + parent + "'"))
        .sink()
        .readBack(commit::connection, forEach.fields(), items);
  }
}
