package dev.dogear.source.http.paging;

import dev.dogear.http.Refused;
import dev.dogear.pipeline.StartOver;
import dev.dogear.pipeline.data.Hashes;
import dev.dogear.pipeline.data.Records;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the place again, for one read, when records before it may have come or gone. */
final class Drift {
  private static final int NEARBY_PAGES = 10;
  private static final int ATTEMPTS = 5;

  private final Pagination pagination;
  private final Counting style;
  private final Function<Ask, Fetched> server;
  private final Function<Records, Hashes> identities;
  private final Ask place;
  private final Memory memory;
  private final Hashes tail;

  /** A kept position is searched for all the way back: starting over would not bring it again. */
  private final boolean kept;

  Drift(
      Pagination pagination,
      Function<Ask, Fetched> server,
      Function<Records, Hashes> identities,
      Ask place,
      Memory memory,
      boolean kept) {
    this.pagination = pagination;
    this.style = (Counting) pagination.style();
    this.server = server;
    this.identities = identities;
    this.place = place;
    this.memory = memory;
    this.tail = memory.trail().tail();
    this.kept = kept;
  }

  /**
   * Where to go on.
   *
   * @param inHand the response at the remembered place, if it was fetched after the last one read
   */
  Spot resume(@Nullable Fetched inHand) {
    Fetched page = inHand;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Spot found = probe().orElseGet(this::search);
      Fetched around = found.response();
      boolean goesOnInside = found.index() < around.size();
      Ask inside = style.inside(around, found.index());
      if (inside.equals(around.ask()) || (!goesOnInside && pagination.decide(around).last())) {
        return found;
      }
      Ask onward = new Ask(inside.start(), inside.cursor(), place.limit());
      if (page == null || !page.ask().equals(onward)) {
        page = server.apply(onward);
        if (Tally.differ(pagination.total(around), pagination.total(page))) {
          // It changed yet again. Only a response that shows both sides of the place is safe now.
          Optional<Spot> shown =
              goesOnInside ? Optional.of(found) : look(new Landmarks(memory.trail()), page);
          if (shown.isPresent()) {
            return shown.get();
          }
          continue;
        }
      }
      return new Spot(page, 0, found.memory());
    }
    throw lost("the source moves faster than the place can be found");
  }

  /** The place, if the last record read is still just before it. */
  private Optional<Spot> probe() {
    Fetched response;
    try {
      response = server.apply(style.behind(place, memory.trail().held(), 0));
    } catch (Refused refused) {
      if (refused.status() != 400 && refused.status() != 422) {
        throw refused;
      }
      // Some servers have a smallest page size. The search asks with the usual one.
      return Optional.empty();
    }
    long index = place.start() - response.ask().start();
    boolean inPlace =
        index > 0
            && index <= response.size()
            && identities.apply(response.records()).get((int) index - 1)
                == tail.get(tail.size() - 1);
    return inPlace ? Optional.of(spot(response, (int) index, tail.size())) : Optional.empty();
  }

  /** Looks around the place, then further back and further on by turns. */
  private Spot search() {
    Landmarks landmarks = new Landmarks(memory.trail());
    int width = Math.max(1, Math.min(memory.trail().width(), place.limit()));
    int stride = style instanceof PageStyle ? memory.trail().width() : width;
    Ask middle = style.behind(place, memory.trail().held(), Math.max(1, width / 2));
    Ask earlier = style.before(middle, stride);
    Ask later = middle;
    for (int pages = 0; earlier != null || later != null; pages++) {
      if (later != null) {
        Fetched response = server.apply(later);
        Optional<Spot> found = look(landmarks, response);
        if (found.isPresent()) {
          return found.get();
        }
        boolean end = pages == NEARBY_PAGES || pagination.decide(response).last();
        later = end ? null : style.after(later, response.size());
      }
      if (earlier != null) {
        Optional<Spot> found = look(landmarks, server.apply(earlier));
        if (found.isPresent()) {
          return found.get();
        }
        earlier = pages < NEARBY_PAGES || kept ? style.before(earlier, stride) : null;
      }
    }
    throw lost("neither the last record read nor its neighbours are nearby");
  }

  private Optional<Spot> look(Landmarks landmarks, Fetched response) {
    return landmarks
        .in(
            identities.apply(response.records()),
            place.start() - tail.size() - response.ask().start())
        .map(stretch -> spot(response, stretch.end(), stretch.known()));
  }

  /** Remembered records that were not found before the place are passed over if they come after. */
  private Spot spot(Fetched response, int index, int known) {
    Trail was = memory.trail();
    Trail trail = new Trail(was.limit(), was.width(), response.size(), tail.slice(0, known));
    Hashes seen = memory.seen().plus(tail.slice(known, tail.size()));
    return new Spot(response, index, new Memory(memory.loops(), memory.tally(), trail, seen));
  }

  private StartOver lost(String why) {
    return new StartOver(
        "the place after %d records is lost: %s. Check that the listing has a stable order, and set key if its records change"
            .formatted(place.start(), why));
  }
}
