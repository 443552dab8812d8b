package dev.dogear.control;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of one pass of an incremental pipeline.
 *
 * @param until the window's end, else the run's start
 * @param last whether the pass reaches up to the run's start
 */
public record Span(@Nullable BigDecimal since, BigDecimal until, boolean last) {}
