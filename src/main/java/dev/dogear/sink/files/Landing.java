package dev.dogear.sink.files;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One pipeline's run folders, in a directory that other pipelines may share. */
record Landing(Path dir, String pipeline) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSSSSS'Z_'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Pattern FOLDER = Pattern.compile("\\d{8}T\\d{6}\\.\\d{6}Z_(.*)");

  Path folder(long run) {
    return dir.toAbsolutePath()
        .normalize()
        .resolve(TIME.format(Instant.EPOCH.plus(run, ChronoUnit.MICROS)) + pipeline);
  }

  /** The folders of runs that never ended. */
  List<Path> unfinished() throws IOException {
    List<Path> found = new ArrayList<>();
    if (Files.isDirectory(dir)) {
      try (DirectoryStream<Path> folders = Files.newDirectoryStream(dir)) {
        for (Path folder : folders) {
          Matcher name = FOLDER.matcher(folder.getFileName().toString());
          if (name.matches()
              && name.group(1).equals(pipeline)
              && Files.exists(folder.resolve(RunFolder.WORK))) {
            found.add(folder.toAbsolutePath().normalize());
          }
        }
      }
    }
    return found;
  }
}
