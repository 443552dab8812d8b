package dev.dogear.config;

/** The smallest file that works, to add lines to. */
final class Samples {
  /** Five lines; what is added with two spaces before it belongs to the source. */
  static final String SOURCE =
      """
      source:
        type: http
        url: https://api.example/people
        records: $.rows
        pagination: {type: link}
      """;

  private Samples() {}

  static String withUrl(String url) {
    return SOURCE.replace("https://api.example/people", url);
  }
}
