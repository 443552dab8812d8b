package dev.dogear.control;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;

/** A record that was set aside, with secrets masked. */
public record Reject(long id, long run, Instant at, String reason, JsonNode record) {}
