package dev.dogear.pipeline.spec;

import dev.dogear.pipeline.Notifier;
import dev.dogear.pipeline.Secrets;
import java.util.List;

/** What stands behind {@code notify}, found through {@link java.util.ServiceLoader}. */
public interface NotifierType {
  List<Option<?>> options();

  Notifier create(Settings settings, Secrets secrets);
}
