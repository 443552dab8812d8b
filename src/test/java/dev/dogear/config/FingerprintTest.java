package dev.dogear.config;

import static dev.dogear.config.Samples.SOURCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dogear.testing.PipelineFiles;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
  /** If this fails, an upgrade would clear every user's positions and watermarks. */
  @Test
  void theRecipeIsAStoredFormat() {
    String file =
        """
        key: [team, id]
        keepPosition: yes
        forEach: {values: [{id: A}]}
        incremental: {field: at, start: 2024-01-01, lookback: 1h}
        add: {team: "{{each.id}}"}
        types: {at: timestamptz}
        source:
          type: http
          url: https://api.example/{{each.id}}/people?v=2&token=abc
          headers: {Accept: application/json, X-Api-Key: abc}
          query: {since: "{{since}}", cursor: "{{cursor}}", tag: [b, a]}
          pagination: {type: cursor, next: $.next}
        sink: {url: "postgresql://ana:abc@db.example/shop", schema: crm}
        """;

    assertThat(of(file))
        .isEqualTo("05440810daf5f2efdae117d63549b5e92c0852326d6d2fdf1d5396ac8678a23d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# a comment",
        "schedule: 1h\ntimezone: Asia/Tokyo\nlimit: 5\nstepsPerTick: 2\nmaxRejected: 0",
        "notify: {url: 'https://hooks.example/abc'}",
        "  auth: {type: bearer, token: abc}\n  rateLimit: 5/s\n  retries: 0\n  concurrency: 1",
        "  headers: {Authorization: Bearer abc}\n  query: {api_key: abc}",
        "  format: json\n  method: GET\n  query: {}",
        "keepPosition: no\nkey: []",
        "sink: {type: postgres, schema: public, table: people, mode: replace}"
      })
  void paceAccessAndSpelledOutDefaultsChangeNothing(String lines) {
    assertThat(of(SOURCE + lines)).isEqualTo(of(SOURCE));
  }

  @Test
  void layoutAndOrderChangeNothing() {
    assertThat(
            of(
                """
                {"key": ["id"], "source": {"pagination": {"type": "link"}, "records": "$.rows",
                 "query": {"b": "{{ limit }}", "a": "1"}, "url": "https://api.example/people", "type": "http"}}
                """))
        .isEqualTo(of(SOURCE + "  query: {a: 1, b: '{{limit}}'}\nkey: id"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '→',
      quoteCharacter = '`',
      textBlock =
          """
          `  query: {state: '${X}'}`                                    → true
          `  headers: {X-Tenant: '${X}'}`                               → true
          `  body: {filter: {key: '${X}', value: 1}}`                   → true
          key: ${X}                                                     → true
          add: {from: '${X}'}                                           → true
          columns: {a: '$.${X}'}                                        → true
          types: {a: '${X}'}                                            → true
          sink: {table: '${X}'}                                         → true
          sink: {url: 'postgresql://db.example/${X}'}                   → true
          sink: {url: 'postgresql://${X}:${X}@db.example/shop'}         → false
          sink: {url: 'jdbc:postgresql://db/shop?user=${X}&password=${X}'} → false
          `  query: {access_token: '${X}'}`                             → false
          `  query: {code: 'v1-${APP_SECRET}'}`                         → false
          `  query: {t: '{{each.id}}'}⏎forEach: {pipeline: '${X}'}`     → true
          `  query: {t: '{{each.id}}'}⏎forEach: {values: [{id: '${X}'}]}` → false
          """)
  void onlyWhatIsReadAndWhereItGoesCounts(String lines, boolean counts) {
    String file = SOURCE + lines.replace('⏎', '\n');
    Function<String, String> with =
        value ->
            PipelineFiles.parse(file, Map.of("X", value, "APP_SECRET", value))
                .origin()
                .fingerprint();

    assertThat(!with.apply("one").equals(with.apply("other"))).isEqualTo(counts);
  }

  private static String of(String file) {
    return PipelineFiles.parse(file).origin().fingerprint();
  }
}
