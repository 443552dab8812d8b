package dev.dogear.cli;

import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.LogRecord;
import org.jboss.logging.Logger;
import org.jboss.logmanager.ExtLogRecord;

/**
 * Logs quote servers, whose words must not drive a terminal or pass for another log line. What
 * libraries have to say is for {@code --debug}, whatever level they have set for themselves.
 */
@LoggingFilter(name = HarmlessLogs.NAME)
public final class HarmlessLogs implements Filter {
  static final String NAME = "harmless";

  @Override
  @SuppressWarnings("deprecation") // its replacement is for formatters, not filters
  public boolean isLoggable(LogRecord entry) {
    if (!String.valueOf(entry.getLoggerName()).startsWith("dev.dogear")
        && !Logger.getLogger(HarmlessLogs.class).isDebugEnabled()) {
      return false;
    }
    if (entry instanceof ExtLogRecord line && line.getMessage() != null) {
      line.setMessage(
          Terminal.harmless(line.getFormattedMessage()).replace("\n", "\n  "),
          ExtLogRecord.FormatStyle.NO_FORMAT);
    }
    return true;
  }
}
