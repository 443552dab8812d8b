package dev.dogear.pipeline;

/** The lease is lost: another process, or an operator, has taken over. Nothing was written. */
public final class Fenced extends RuntimeException {
  public Fenced() {
    super("the lease was taken over");
  }
}
