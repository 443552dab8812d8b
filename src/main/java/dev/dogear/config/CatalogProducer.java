package dev.dogear.config;

import dev.dogear.pipeline.Catalog;
import java.nio.file.Path;
import jakarta.inject.Singleton;
import jakarta.enterprise.inject.Produces;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Gives the application the pipelines at {@code dogear.pipelines}: a directory or one file. */
@Singleton
class CatalogProducer {
  @Produces
  @Singleton
  Catalog catalog(
      @ConfigProperty(name = "dogear.pipelines", defaultValue = "pipelines") String path) {
    return FileCatalog.shared(Path.of(path));
  }
}
