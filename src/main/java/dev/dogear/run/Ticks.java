package dev.dogear.run;

import dev.dogear.control.Branch;
import dev.dogear.control.ControlRecords;
import dev.dogear.control.History;
import dev.dogear.control.Snapshot;
import dev.dogear.control.Status;
import dev.dogear.pipeline.Pipeline;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Ticks pipelines side by side, so that a slow one delays no other. */
@Singleton
class Ticks {
  private final Tick tick;
  private final ControlRecords records;
  private final History history;
  private final Workers workers;

  Ticks(Tick tick, ControlRecords records, History history, Workers workers) {
    this.tick = tick;
    this.records = records;
    this.history = history;
    this.workers = workers;
  }

  /** Starts a tick of each. Those with nothing to do cost one row of one query. */
  List<CompletableFuture<Status>> start(List<Pipeline> pipelines) {
    List<CompletableFuture<Status>> started =
        records.read(pipelines).stream().map(this::start).toList();
    history.purge();
    return started;
  }

  private CompletableFuture<Status> start(Snapshot record) {
    Status before = record.status();
    return tick.idle(record)
        .map(CompletableFuture::completedFuture)
        .orElseGet(
            () ->
                workers.tick(
                    () ->
                        workers.stopping()
                            ? before.after(Branch.WAITING)
                            : tick.take(record.pipeline(), Urge.TICK)));
  }
}
