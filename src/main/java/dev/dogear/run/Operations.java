package dev.dogear.run;

import dev.dogear.control.Patch;
import dev.dogear.control.Reject;
import dev.dogear.control.Run;
import dev.dogear.control.Status;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Consumer;

/**
 * Everything that can be done to pipelines. Commands, the API and the console are doors onto this.
 * A pipeline's own failure is in its status; a {@link Refusal} or, when the control database is out
 * of reach, a {@link Failure} is thrown.
 */
@Singleton
public class Operations {
  public List<Status> statuses() {
    throw new UnsupportedOperationException();
  }

  public Status status(String name) {
    throw new UnsupportedOperationException();
  }

  /** One tick of every pipeline, side by side. Returns when all are done. */
  public List<Status> tickAll() {
    throw new UnsupportedOperationException();
  }

  public Status tick(String name) {
    throw new UnsupportedOperationException();
  }

  /** Starts or resumes a run and sees it to its end, reporting a few times a second. */
  public Status run(String name, Consumer<Status> progress) {
    throw new UnsupportedOperationException();
  }

  /** Like {@link #run}, in the background. */
  public Status startRun(String name) {
    throw new UnsupportedOperationException();
  }

  public Status reset(String name, boolean force) {
    throw new UnsupportedOperationException();
  }

  public Status pause(String name, boolean paused) {
    throw new UnsupportedOperationException();
  }

  public Status patch(String name, Patch patch) {
    throw new UnsupportedOperationException();
  }

  /** Up to {@code count} runs with an id below {@code before}, newest first. */
  public List<Run> runs(String name, long before, int count) {
    throw new UnsupportedOperationException();
  }

  public List<Reject> rejects(String name, long before, int count) {
    throw new UnsupportedOperationException();
  }
}
