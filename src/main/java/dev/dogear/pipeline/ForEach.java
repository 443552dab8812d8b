package dev.dogear.pipeline;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The items to read the source for: those listed, or the rows of another pipeline's table.
 *
 * @param fields every top-level field of an item that some {@code {{each.field}}} uses
 * @param identity those of the fields that tell one item from another
 */
public record ForEach(
    List<ObjectNode> values, @Nullable String pipeline, Set<String> fields, Set<String> identity) {
  /** What the placeholders of an item's fields begin with. */
  public static final String PREFIX = "each.";
}
