package dev.dogear.http;

import io.quarkus.rest.client.reactive.NotBody;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/** The MicroProfile REST Client interface for any server. */
@Path("")
public interface Remote extends AutoCloseable {
  /** Returns at the response's head. {@link Transfer.Filter} puts the real request in. */
  @GET
  jakarta.ws.rs.core.Response send(@NotBody Transfer transfer);

  @Override
  void close();
}
