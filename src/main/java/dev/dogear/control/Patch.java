package dev.dogear.control;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An operator's changes to a control record. Null leaves a field as it is.
 *
 * @param cursor JSON null clears it
 */
public record Patch(
    @Nullable Long start,
    @Nullable Integer limit,
    @Nullable JsonNode cursor,
    @Nullable Step step,
    @Nullable Instant nextExecutionTimestamp,
    boolean clearNextExecution) {}
