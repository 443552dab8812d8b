package dev.dogear.cli;

import dev.dogear.cli.demo.DemoApi;
import dev.dogear.cli.demo.Exhibit;
import dev.dogear.run.Operations;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "demo",
    description = "Read a built-in API into an embedded database, then serve the console.")
final class DemoCommand implements Callable<Integer> {
  /** The demo's own database and files, apart from the user's. */
  private static final Path HOME = Engine.HOME.resolve("demo");

  private static final Path PIPELINES = HOME.resolve("pipelines");
  private static final Duration TICK = Duration.ofSeconds(2);

  @ParentCommand Dogear dogear;
  @Mixin Address address;

  @Option(names = "--exit", description = "Stop after the run, without the console.")
  boolean exit;

  @Override
  public Integer call() throws IOException {
    Engine engine = dogear.engine().apart(HOME, TICK);
    dogear.terminal().note("Starting a PostgreSQL in " + HOME + ", and a small shop's API.");
    try (DemoApi api = new DemoApi()) {
      return exit
          ? engine.withDatabase(PIPELINES, anyFiles -> {}, beans -> show(api, beans.operations()))
          : engine.serving(PIPELINES, address, beans -> showAndServe(api, beans));
    }
  }

  private int showAndServe(DemoApi api, Beans beans) {
    int code = show(api, beans.operations());
    if (code == Dogear.OK) {
      dogear.terminal().note("\nThe console is at " + address.url() + " until Ctrl+C.\n");
      beans.scheduler().resume();
      Quarkus.waitForExit();
    }
    return code;
  }

  private int show(DemoApi api, Operations operations) {
    Terminal terminal = dogear.terminal();
    for (Exhibit exhibit : Exhibit.install(PIPELINES, api.url())) {
      String name = exhibit.name();
      // Whatever was done to it in an earlier demo's console.
      operations.reset(name, true);
      operations.pause(name, false);
      terminal.note("\n" + exhibit.story());
      int code = RunCommand.run(name, operations, terminal);
      if (code != Dogear.OK && exhibit.failsOnce()) {
        long start = operations.status(name).control().start();
        terminal.note("Its place is kept: the next attempt goes on after record " + start + ".");
        code = RunCommand.run(name, operations, terminal);
      }
      if (code != Dogear.OK) {
        return code;
      }
    }
    return Dogear.OK;
  }
}
