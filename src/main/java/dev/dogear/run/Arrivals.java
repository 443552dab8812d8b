package dev.dogear.run;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The queue from fetchers to the writer. It is bounded in bytes, and lets pages gather for a moment
 * so that fast sources share commits.
 */
final class Arrivals {
  private static final long CAPACITY = 12 << 20;
  private static final long WORTH_A_COMMIT = 6 << 20;
  private static final long OVERHEAD = 4 << 10;
  private static final Duration LINGER = Duration.ofMillis(200);

  private final boolean gathers;
  private final Deque<Arrival> queue = new ArrayDeque<>();
  private long weight;
  private int fetchers;
  private boolean stopped;

  /** Without gathering, fetchers stay one page ahead and the writer waits for no more. */
  Arrivals(boolean gathers) {
    this.gathers = gathers;
  }

  /** Announces a fetcher, whose last word must be a call of {@link #leave}. */
  synchronized void join() {
    fetchers++;
  }

  synchronized void leave() {
    if (--fetchers == 0) {
      notifyAll();
    }
  }

  synchronized void put(Arrival arrival) throws InterruptedException {
    while (!stopped && (gathers ? weight >= CAPACITY : !queue.isEmpty())) {
      wait();
    }
    if (stopped) {
      throw new InterruptedException();
    }
    queue.add(arrival);
    weight += weight(arrival);
    if (queue.size() == 1 || weight >= WORTH_A_COMMIT) {
      notifyAll();
    }
  }

  /** Waits until it is time to commit. False once it is stopped and nothing is left to commit. */
  synchronized boolean await() {
    try {
      while (queue.isEmpty() && !stopped) {
        wait();
      }
      long deadline = System.nanoTime() + LINGER.toNanos();
      while (gathers
          && !stopped
          && fetchers > 0
          && weight < WORTH_A_COMMIT
          && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
      return !queue.isEmpty() && (gathers || !stopped);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  synchronized @Nullable Arrival poll() {
    Arrival arrival = queue.poll();
    if (arrival != null) {
      weight -= weight(arrival);
      notifyAll();
    }
    return arrival;
  }

  /** Takes nothing more in. */
  synchronized void stop() {
    stopped = true;
    notifyAll();
  }

  private static long weight(Arrival arrival) {
    return OVERHEAD + (arrival instanceof Arrival.Fetched fetched ? fetched.weight() : 0);
  }
}
