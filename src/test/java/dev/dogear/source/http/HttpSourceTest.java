package dev.dogear.source.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dogear.pipeline.Pipeline;
import dev.dogear.testing.LoopbackApi;
import dev.dogear.testing.LoopbackApi.Reply;
import dev.dogear.testing.PipelineFiles;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

@QuarkusTest
class HttpSourceTest {
  private static final String OFFSET =
      "query: {skip: '{{start}}', take: '{{limit}}'}, pagination: {type: offset}";

  @Test
  void aStyleMustFitTheRequest() {
    assertThat(
            PipelineFiles.mistakes(
                "source: {type: http, url: 'http://127.0.0.1:1/{{page}}', pagination: {type: cursor, next: $.n}}"))
        .satisfiesExactlyInAnyOrder(
            mistake -> assertThat(mistake).contains("{{cursor}} stands nowhere"),
            mistake -> assertThat(mistake).contains("{{page}} no value"));
  }

  @Test
  void aMissingRecordsPathShowsTheKeysThatAreThere() {
    try (LoopbackApi api = LoopbackApi.replying(Reply.of("{\"data\":{\"row\":[],\"count\":0}}"))) {
      assertThatThrownBy(() -> Listings.ids(pipeline(api, OFFSET + ", records: $.data.rows")))
          .hasMessageContainingAll(
              "$.data.rows", "row, count", "did you mean 'row'", "missingRecords");
      assertThat(
              Listings.ids(pipeline(api, OFFSET + ", records: $.data.rows, missingRecords: empty")))
          .isEmpty();
    }
  }

  @Test
  void anObjectIsARecordOnlyWithoutPaging() {
    try (LoopbackApi api = LoopbackApi.replying(Reply.of("{\"id\":7}"))) {
      assertThat(Listings.ids(pipeline(api, "pagination: {type: none}"))).containsExactly(7);
      assertThatThrownBy(() -> Listings.ids(pipeline(api, OFFSET)))
          .hasMessageContaining("an object with the keys id");
    }
  }

  @Test
  void theRefusalThatEndsAListingIsNoRecord() {
    try (LoopbackApi api =
        LoopbackApi.replying(
            Reply.of("[{\"id\":1}]"), Reply.of(404, "[{\"error\":\"no such page\"}]"))) {
      assertThat(Listings.ids(pipeline(api, OFFSET + ", responses: [{status: 404, then: end}]")))
          .containsExactly(1);
    }
  }

  @Test
  void aBrokenBodyIsAskedForAgainButOneNestedTooDeepIsNot() {
    try (LoopbackApi api =
        LoopbackApi.replying(Reply.of(""), Reply.of("[{\"id\":1}]"), Reply.of("[".repeat(2000)))) {
      assertThatThrownBy(() -> Listings.ids(pipeline(api, OFFSET)))
          .hasMessageContaining("nested more than 1000");
      assertThat(api.requests())
          .extracting(request -> request.number("skip", -1))
          .containsExactly(0, 0, 1);
    }
  }

  @Test
  void aServerThatRefusesPagesOfOneRecordCanBeResumed() {
    try (LoopbackApi api =
        new LoopbackApi(
            request ->
                request.number("take", 0) < 5
                    ? Reply.of(400, "take must be at least 5")
                    : Reply.json(
                        Listings.window(
                            25, request.number("skip", 0), request.number("take", 0))))) {
      assertThat(Listings.ids(pipeline(api, OFFSET), true)).hasSize(25).doesNotHaveDuplicates();
    }
  }

  @Test
  void aWrongNameAfterAWildcardIsNoEmptyPage() {
    try (LoopbackApi api =
        new LoopbackApi(
            request ->
                Reply.of(
                    request.number("skip", 0) == 0
                        ? "{\"edges\":[{\"node\":{\"id\":1},\"tags\":[]}]}"
                        : "{\"edges\":[]}"))) {
      assertThatThrownBy(() -> Listings.ids(pipeline(api, OFFSET + ", records: '$.edges[*].nod'")))
          .hasMessageContainingAll("nothing at $.edges[*].nod", "keys node, tags");
      assertThat(Listings.ids(pipeline(api, OFFSET + ", records: '$.edges[*].node'")))
          .containsExactly(1);
      assertThat(Listings.ids(pipeline(api, OFFSET + ", records: '$.edges[*].tags[*]'"))).isEmpty();
    }
  }

  @Test
  void aFilterOnRecordsDoesNotGoWithCountingThem() {
    String source = "source: {type: http, url: 'http://a.test', records: '$.rows[?(@.open)]', %s}";

    assertThat(PipelineFiles.mistakes(source.formatted(OFFSET)))
        .singleElement()
        .asString()
        .contains("filter");
    assertThat(PipelineFiles.mistakes(source.formatted("pagination: {type: link}"))).isEmpty();
  }

  @Test
  void aParentsRowWithNoValueDoesNotAskForEverything() {
    try (LoopbackApi api = LoopbackApi.replying(Reply.of("[]"))) {
      Pipeline child =
          PipelineFiles.parse(
              "{forEach: {pipeline: teams}, source: {type: http, url: '%s', query: {team: '{{each.id}}'}, pagination: {type: none}}}"
                  .formatted(api.url()));

      assertThatThrownBy(() -> Listings.ids(child, true))
          .hasMessageContainingAll("teams", "{{each.id}}");
      assertThat(api.requests()).isEmpty();
    }
  }

  private static Pipeline pipeline(LoopbackApi api, String source) {
    return PipelineFiles.parse(
        "{limit: 10, source: {type: http, url: '%s', %s}}".formatted(api.url(), source));
  }
}
