package dev.dogear.http;

import dev.dogear.pipeline.Failure;

/** A server's answer that is not worth asking for again. */
public final class Refused extends Failure {
  private final int status;

  Refused(int status, String words) {
    super(words);
    this.status = status;
  }

  public int status() {
    return status;
  }
}
