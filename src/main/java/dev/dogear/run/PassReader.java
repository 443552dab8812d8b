package dev.dogear.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dogear.control.Listing;
import dev.dogear.control.Reading;
import dev.dogear.control.Tally;
import dev.dogear.pipeline.Batch;
import dev.dogear.pipeline.ForEach;
import dev.dogear.pipeline.Page;
import dev.dogear.pipeline.Pipeline;
import dev.dogear.pipeline.Position;
import dev.dogear.pipeline.Request;
import dev.dogear.pipeline.Secrets;
import dev.dogear.pipeline.Source;
import dev.dogear.pipeline.Values;
import dev.dogear.pipeline.data.FieldPath;
import dev.dogear.pipeline.data.Hashes;
import dev.dogear.pipeline.data.Json;
import dev.dogear.shape.Shaper;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the pages of one pass in order, and makes each ready for the sink. */
final class PassReader {
  private final Pipeline pipeline;
  private final Source.Reader reader;
  private final Shaper shaper;
  private final long item;
  private final Values values;
  private final Request.@Nullable Range range;
  private final Watermarks.Watch watch;
  private Position position;
  private boolean afterPause = true;

  PassReader(
      Pipeline pipeline,
      Source.Reader reader,
      Shaper shaper,
      Watermarks watermarks,
      Listing listing) {
    Reading reading = requireNonNull(listing.reading());
    this.pipeline = pipeline;
    this.reader = reader;
    this.shaper = shaper;
    this.item = listing.item();
    hideCredentials(listing, pipeline.secrets());
    this.values = withItem(watermarks.values(listing), listing.each(), pipeline.secrets());
    this.range = watermarks.range(listing);
    this.watch = watermarks.watch(listing);
    this.position = withCursor(reading.position(), pipeline.secrets()::unseal);
  }

  Arrival.Fetched next(int limit, long wanted) {
    Page page =
        reader.read(
            new Request(
                position,
                limit,
                wanted,
                afterPause,
                values,
                range,
                records -> shaper.identities(records, values)));
    position = page.next();
    afterPause = false;
    List<Batch> batches = new ArrayList<>();
    List<Shaper.Misfit> misfits = new ArrayList<>();
    long records = 0;
    long repaired = 0;
    for (Batch batch : page.batches()) {
      Batch fresh = batch.without(watch.observe(batch.records()));
      Shaper.Shaped shaped = shaper.shape(fresh, page.values());
      batches.add(shaped.batch());
      misfits.addAll(shaped.misfits());
      records += fresh.records().size();
      repaired += batch.records().repaired();
    }
    Page ready =
        new Page(
            batches,
            withCursor(page.next(), pipeline.secrets()::seal),
            page.last(),
            page.total(),
            pipeline.sink().needsBodies() ? page.body() : null,
            pipeline.outline().key().isEmpty() ? Hashes.NONE : page.orderKeys(),
            values);
    return new Arrival.Fetched(
        item,
        ready,
        new Tally(records, 1, 0, repaired),
        misfits,
        watch.highest(),
        watch.sawField());
  }

  private static Position withCursor(Position position, UnaryOperator<String> change) {
    JsonNode cursor = position.cursor();
    return cursor == null
        ? position
        : new Position(position.start(), Json.mapStrings(cursor, change), position.memory());
  }

  /** A parent's row may hold its own credential, which the server may then echo. */
  private static void hideCredentials(Listing listing, Secrets secrets) {
    JsonNode each = listing.each();
    JsonNode label = listing.label();
    if (each != null && label != null) {
      each.properties().stream()
          .filter(field -> !field.getValue().equals(label.get(field.getKey())))
          .forEach(field -> secrets.addObtained(field.getValue().asText()));
    }
  }

  /** Adds {@code each.field}. */
  private static Values withItem(Values others, @Nullable JsonNode sealed, Secrets secrets) {
    if (sealed == null) {
      return others;
    }
    JsonNode each = Json.mapStrings(sealed, secrets::unseal);
    return name -> {
      if (!name.startsWith(ForEach.PREFIX)) {
        return others.get(name);
      }
      String field = name.substring(ForEach.PREFIX.length());
      JsonNode value = each.has(field) ? each.get(field) : FieldPath.parse("$." + field).in(each);
      return value.isMissingNode() || value.isNull() ? null : value;
    };
  }
}
