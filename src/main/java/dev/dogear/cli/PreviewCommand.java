package dev.dogear.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dogear.config.FileCatalog;
import dev.dogear.pipeline.Failure;
import dev.dogear.pipeline.ForEach;
import dev.dogear.pipeline.Page;
import dev.dogear.pipeline.Pipeline;
import dev.dogear.pipeline.TokenStore;
import dev.dogear.run.Preview;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "preview",
    description = "Show the first page's records as the sink would get them. Writes nothing.")
final class PreviewCommand implements Callable<Integer> {
  private static final TokenStore NO_TOKENS =
      (id, change) -> {
        throw new IllegalStateException("this source said that it stores no tokens");
      };

  @ParentCommand Dogear dogear;

  @Parameters(paramLabel = "FILE", description = "The pipeline file.")
  Path file;

  @Option(names = "--json", description = "Print all the page's records as a JSON array.")
  boolean json;

  @Override
  public Integer call() {
    Pipeline pipeline = Inputs.pipeline(file, FileCatalog.shared(Inputs.file(file)).read());
    ForEach forEach = pipeline.outline().forEach();
    // A refresh token that is rotated during a preview must be stored, or it is lost.
    if (pipeline.source().storesTokens() || (forEach != null && forEach.pipeline() != null)) {
      return dogear
          .engine()
          .withDatabase(
              file, contents -> {}, beans -> show(pipeline, listed(forEach), beans.tokens()));
    }
    return dogear.engine().withoutDatabase(beans -> show(pipeline, listed(forEach), NO_TOKENS));
  }

  private static @Nullable JsonNode listed(@Nullable ForEach forEach) {
    return forEach == null ? null : forEach.values().stream().findFirst().orElse(null);
  }

  private int show(Pipeline pipeline, @Nullable JsonNode each, TokenStore tokens) {
    Page page;
    try {
      page = Preview.firstPage(pipeline, each, tokens, Instant.now());
    } catch (RuntimeException fault) {
      String why =
          fault instanceof Failure ? String.valueOf(fault.getMessage()) : Failure.reason(fault);
      throw new Failure(pipeline.name() + ": " + pipeline.secrets().mask(why));
    }
    PageView view = new PageView(pipeline, page);
    dogear.terminal().note(view.request());
    (json ? view.json() : view.tables()).forEach(dogear.terminal()::result);
    dogear.terminal().note(view.next());
    return Dogear.OK;
  }
}
