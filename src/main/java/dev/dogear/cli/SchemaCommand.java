package dev.dogear.cli;

import dev.dogear.config.JsonSchema;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(name = "schema", description = "Print the JSON Schema of pipeline files, for editors.")
final class SchemaCommand implements Runnable {
  @ParentCommand Dogear dogear;

  @Override
  public void run() {
    dogear.terminal().result(JsonSchema.text().strip());
  }
}
