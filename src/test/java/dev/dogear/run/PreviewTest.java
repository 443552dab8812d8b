package dev.dogear.run;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dogear.pipeline.Catalog;
import dev.dogear.pipeline.Pipeline;
import dev.dogear.pipeline.TokenStore;
import dev.dogear.testing.Bench;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PreviewTest {
  @Inject Catalog catalog;
  @Inject TokenStore tokens;

  @Test
  void aKeyThatNoRecordHasIsNamedAndNotShownAsAnEmptyPage() throws IOException {
    try (Bench t = new Bench()) {
      t.serve(Bench.people(1, 3));
      t.write(Bench.ONE_PAGE + "key: ID");
      Pipeline pipeline = catalog.read().find(t.name).orElseThrow();
      assertThatThrownBy(() -> Preview.firstPage(pipeline, null, tokens, Instant.now()))
          .hasMessageContainingAll("3 of", "'ID'");
    }
  }
}
