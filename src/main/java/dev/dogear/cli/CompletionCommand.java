package dev.dogear.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(name = "completion", description = "Print the completion script for bash and zsh.")
final class CompletionCommand implements Runnable {
  @ParentCommand Dogear dogear;

  @Override
  public void run() {
    dogear.terminal().result(AutoComplete.bash("dogear", dogear.commandLine("")));
  }
}
