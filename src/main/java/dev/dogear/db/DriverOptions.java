package dev.dogear.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A JDBC URL's query: Dogear's defaults, then the user's options. Those that the databases' own
 * clients spell differently are translated, because the drivers ignore what they do not know.
 */
final class DriverOptions {
  private static final Map<String, String> LIBPQ_NAMES =
      Map.of(
          "application_name", "ApplicationName",
          "connect_timeout", "connectTimeout",
          "channel_binding", "channelBinding");
  private static final Map<String, String> MYSQL_SSL_MODES =
      Map.of("require", "trust", "prefer", "trust", "preferred", "trust");

  private DriverOptions() {}

  static String postgres(Map<String, String> given) {
    Map<String, String> options = new LinkedHashMap<>();
    // A named statement would be looked for on whichever backend PgBouncer hands out next.
    options.put("prepareThreshold", "0");
    options.put("connectTimeout", "10");
    options.put("loginTimeout", "20");
    options.put("tcpKeepAlive", "true");
    options.put("ApplicationName", "dogear");
    given.forEach(
        (name, value) ->
            options.put(
                LIBPQ_NAMES.getOrDefault(name, name),
                URLEncoder.encode(DatabaseUrl.decode(value), UTF_8).replace("%2B", "+")));
    return query(options);
  }

  static String mariaDb(Map<String, String> given) {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("connectTimeout", "10000");
    // Otherwise a server may ask for any file on this machine.
    options.put("allowLocalInfile", "false");
    // MySQL 8's default sign-in needs the server's key where there is no TLS.
    options.put("allowPublicKeyRetrieval", "true");
    given.forEach(
        (name, value) -> {
          if (name.matches("(?i)ssl[-_]?mode")) {
            String mode = value.toLowerCase(Locale.ROOT);
            options.put("sslMode", MYSQL_SSL_MODES.getOrDefault(mode, value));
          } else {
            options.put(name, DatabaseUrl.decode(value));
          }
        });
    // A TINYINT(1) holds any number up to 127, and a YEAR is no date.
    options.put("tinyInt1isBit", "false");
    options.put("yearIsDateType", "false");
    return query(options);
  }

  private static String query(Map<String, String> options) {
    return options.entrySet().stream()
        .map(option -> option.getKey() + "=" + option.getValue())
        .collect(joining("&"));
  }
}
