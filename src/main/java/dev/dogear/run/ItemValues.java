package dev.dogear.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dogear.pipeline.ForEach;
import dev.dogear.pipeline.Pipeline;
import dev.dogear.pipeline.Secrets;
import dev.dogear.pipeline.Values;
import dev.dogear.pipeline.data.FieldPath;
import dev.dogear.pipeline.data.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one {@code forEach} item fills in. Its credentials are hidden for as long as this is open.
 */
final class ItemValues implements Values, AutoCloseable {
  private final @Nullable JsonNode item;
  private final Values others;
  private final Secrets shared;
  private final Map<String, String> credentials = new HashMap<>();
  private final Secrets own = new Secrets();

  /** {@code item} is whole, and null without {@code forEach}. */
  ItemValues(Pipeline pipeline, @Nullable JsonNode item, Values others) {
    this.item = item;
    this.others = others;
    this.shared = pipeline.secrets();
    ForEach forEach = pipeline.outline().forEach();
    for (String name : forEach == null ? Set.<String>of() : forEach.credentials()) {
      JsonNode value = get(name);
      if (value != null) {
        credentials.put(name, Json.text(value).strip());
      }
    }
    credentials.forEach(own::add);
    credentials.values().forEach(shared::hold);
  }

  @Override
  public @Nullable JsonNode get(String name) {
    if (item == null || !name.startsWith(ForEach.PREFIX)) {
      return others.get(name);
    }
    String field = name.substring(ForEach.PREFIX.length());
    JsonNode value = item.has(field) ? item.get(field) : FieldPath.parse("$." + field).in(item);
    return value.isMissingNode() || value.isNull() ? null : value;
  }

  /** For a cursor, in which the server may have echoed any secret. */
  String seal(String text) {
    return shared.seal(credentials.isEmpty() ? text : own.seal(text));
  }

  String unseal(String text) {
    return credentials.isEmpty() ? shared.unseal(text) : own.unseal(shared.unseal(text));
  }

  @Override
  public void close() {
    credentials.values().forEach(shared::release);
  }
}
