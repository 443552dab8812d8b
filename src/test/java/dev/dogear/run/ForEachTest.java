package dev.dogear.run;

import static dev.dogear.testing.Bench.people;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dogear.control.Patch;
import dev.dogear.control.Run;
import dev.dogear.control.Step;
import dev.dogear.pipeline.data.Json;
import dev.dogear.testing.Bench;
import dev.dogear.testing.LoopbackApi;
import dev.dogear.testing.LoopbackApi.Reply;
import io.quarkus.test.junit.QuarkusTest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@QuarkusTest
class ForEachTest {
  private static final String SOURCE =
      "schedule: 1h\nlimit: 4\nadd: {team: '{{each.id}}'}\n"
          + Bench.BY_OFFSET.replace("<url>", "<url>/{{each.id}}");
  private static final String BOTH = "forEach: {values: [{id: a}, {id: b}]}\n";

  private final Map<String, List<JsonNode>> teams =
      new ConcurrentHashMap<>(Map.of("a", people(1, 10), "b", people(1, 6)));
  private final Set<String> locked = ConcurrentHashMap.newKeySet();
  private Bench t;
  private LoopbackApi api;

  @BeforeEach
  void open() {
    t = new Bench();
    api =
        t.serve(
            request -> {
              String team = request.path().substring(1);
              return locked.contains(team) && request.number("skip", 0) > 0
                  ? Reply.of(403, "locked out")
                  : Bench.window(teams.getOrDefault(team, people(1, 1)), request);
            });
  }

  @AfterEach
  void close() throws IOException {
    t.close();
  }

  private static List<JsonNode> rows(Map<String, List<JsonNode>> teams) {
    List<JsonNode> rows = new ArrayList<>();
    teams.forEach(
        (team, people) ->
            people.forEach(person -> rows.add(person.<ObjectNode>deepCopy().put("team", team))));
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "key: [team, id]"})
  void aFailingItemKeepsItsEarlierRowsWhileTheOthersAreReplaced(String key) {
    t.write(SOURCE + BOTH + key);
    t.run();
    teams.putAll(Map.of("a", people(21, 30), "b", people(3, 5)));
    locked.add("a");
    assertThat(t.failure()).contains("{\"id\":\"a\"}", "locked out");
    t.expectRows(rows(Map.of("a", people(1, 10), "b", people(3, 5))));

    locked.clear();
    int asked = api.requests().size();
    t.run();
    t.expectRows(rows(teams));
    assertThat(api.requests().subList(asked, api.requests().size()))
        .allMatch(request -> request.path().equals("/a"));
  }

  @Test
  void theNextScheduledTimeStartsARunOfAllItemsAndAppendsNothingTwice() {
    t.write(SOURCE + BOTH + "keepPosition: true");
    locked.add("a");
    t.failure();
    teams.put("b", people(1, 9));
    locked.clear();
    t.clock.advance(Duration.ofHours(2));
    t.run();
    t.expectRows(rows(teams));
    assertThat(t.operations.runs(t.name, Long.MAX_VALUE, 9))
        .extracting(Run::outcome)
        .containsExactly(Run.Outcome.FINISHED, Run.Outcome.ABANDONED);
  }

  @Test
  void aChangeToTheListLeavesEachItemsPositionAlone() {
    t.write(SOURCE + BOTH + "keepPosition: true");
    t.run();
    t.write(SOURCE + "forEach: {values: [{id: c}, {id: b}]}\nkeepPosition: true");
    t.run();
    t.write(SOURCE + BOTH + "keepPosition: true");
    t.run();
    teams.put("c", people(1, 1));
    t.expectRows(rows(teams));
  }

  @Test
  void takingTheFailingItemOffTheListLetsTheRunFinishWithoutIt() {
    t.write(SOURCE + BOTH + "sink: {mode: append}");
    locked.add("a");
    t.failure();
    t.write(SOURCE + "forEach: {values: [{id: b}]}\nsink: {mode: append}");
    assertThat(t.run().run().records()).isEqualTo(6);
    t.expectRows(rows(Map.of("b", people(1, 6))));
  }

  @Test
  void abandoningARunBeforeItsItemsAreListedLeavesTheirPositions() {
    t.write(SOURCE + BOTH + "keepPosition: true");
    t.run();
    t.execute(
        "create function <table>_no() returns trigger language plpgsql as 'begin raise ''no''; end'");
    t.execute(
        "create trigger no before update on dogear.items for each row when (old.pipeline = '<table>_v1') execute function <table>_no()");
    t.failure();
    t.execute("drop function <table>_no cascade");
    t.operations.patch(t.name, new Patch(null, null, null, Step.FINISHED, null, false));
    t.run();
    t.expectRows(rows(teams));
  }

  @Test
  void aCredentialInAParentsRowIsInNoMessage() {
    t.write(
        t.name + "_teams",
        Bench.ONE_PAGE.replace(
            "<url>", t.serve(Bench.json("{'id':'a','api_token':'canary-4711'}")).url()));
    String refusing = t.serve(request -> Reply.of(403, "bad " + request.header("X-Team"))).url();
    t.write(
        "forEach: {pipeline: "
            + t.name
            + "_teams}\n"
            + Bench.ONE_PAGE.replace(
                "<url>'", refusing + "/{{each.id}}', headers: {X-Team: '{{each.api_token}}'}"));
    t.operations.run(t.name + "_teams", progress -> {});
    assertThat(t.failure()).contains("\"id\":\"a\"", "bad ***").doesNotContain("canary");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "headers: {X-Team: '{{each.api_token}}'}",
        "headers: {X-Team: '{{each.login.password}}'}",
        "headers: {X-Api-Key: '{{each.key}}'}",
        "query: {access_token: '{{each.key}}'}"
      })
  void aCredentialInAParentsRowIsInNoTableOfDogearsAndStillResumes(String use) {
    List<JsonNode> parents =
        Bench.json(
            "{'id':'a','api_token':'canary-a1','key':'canary-a1','login':{'password':'canary-a1'}}",
            "{'id':'b','api_token':'canary-b2','key':'canary-b2','login':{'password':'canary-b2'}}");
    t.write(t.name + "_teams", Bench.ONE_PAGE.replace("<url>", t.serve(parents).url()));
    t.operations.run(t.name + "_teams", progress -> {});
    LoopbackApi echoing =
        t.serve(
            request -> {
              String team = request.path().substring(1);
              String token = "canary-" + team + (team.equals("a") ? 1 : 2);
              int page = request.number("page", 1);
              String shown =
                  page > 1
                      ? request.query().get("t") + ""
                      : request.header("X-Team") + request.header("X-Api-Key") + request.query();
              if (!shown.contains(token)) {
                return Reply.of(403, "who are you?");
              }
              ObjectNode body = Json.object();
              body.putArray("data").addObject().put("id", team + page);
              return Reply.json(body.put("next", page < 2 ? "?page=2&t=" + token : null));
            });
    t.write(
        """
        schedule: 1h
        limit: 1
        stepsPerTick: 1
        forEach: {pipeline: %s_teams}
        source: {type: http, url: '%s/{{each.id}}', %s, records: $.data, pagination: {type: link, next: $.next}}
        """
            .formatted(t.name, echoing.url(), use));
    for (int tick = 0; tick < 4; tick++) {
      assertThat(t.tick().lastError()).isNull();
      assertThat(t.query("select items from dogear.items where pipeline = '<table>_v1'"))
          .hasSize(2)
          .noneMatch(row -> row.contains("canary"));
    }
    assertThat(t.query("select id from <table> order by 1"))
        .containsExactly("a1", "a2", "b1", "b2");
  }

  @Test
  void aSlowItemsCredentialStaysHiddenWhileManyOthersPass() {
    CountDownLatch others = new CountDownLatch(40);
    List<JsonNode> parents =
        IntStream.rangeClosed(0, 40)
            .<JsonNode>mapToObj(
                id -> Json.object().put("id", id).put("token", "canary-" + id + "-x"))
            .toList();
    t.write(t.name + "_teams", Bench.ONE_PAGE.replace("<url>", t.serve(parents).url()));
    t.operations.run(t.name + "_teams", progress -> {});
    LoopbackApi slow =
        t.serve(
            request -> {
              if (!request.path().equals("/0")) {
                others.countDown();
                return Reply.json(people(1, 1));
              }
              await().until(() -> others.getCount() == 0);
              return Reply.of(403, "bad " + request.header("X-Team"));
            });
    t.write(
        "forEach: {pipeline: "
            + t.name
            + "_teams}\n"
            + Bench.ONE_PAGE.replace(
                "<url>'",
                slow.url() + "/{{each.id}}', headers: {X-Team: '{{each.token}}'}, concurrency: 2"));
    assertThat(t.failure()).contains("bad ***").doesNotContain("canary");
  }

  @Test
  void anItemWhoseCredentialIsRotatedInMidRunIsReadOnceWithTheNewOne() {
    List<JsonNode> parents =
        new CopyOnWriteArrayList<>(Bench.json("{'id':'a','token':'old-token'}"));
    t.write(t.name + "_teams", Bench.ONE_PAGE.replace("<url>", t.serve(parents).url()));
    t.operations.run(t.name + "_teams", progress -> {});
    t.write(
        SOURCE.replace("retries: 0", "headers: {X-Team: '{{each.token}}'}")
            + "forEach: {pipeline: "
            + t.name
            + "_teams}");
    t.tick();
    parents.set(0, Bench.json("{'id':'a','token':'new-token'}").get(0));
    t.operations.run(t.name + "_teams", progress -> {});
    t.run();
    t.expectRows(rows(Map.of("a", people(1, 10))));
    assertThat(api.requests().stream().skip(1))
        .allMatch(request -> "new-token".equals(request.header("X-Team")));
  }

  @Test
  void stepsGoOnFromItemToItemAcrossTicks() {
    t.write(SOURCE + BOTH + "key: [team, id]");
    int ticks = 1;
    while (!t.tick().control().step().equals("FINISHED") && ticks < 20) {
      ticks++;
    }
    assertThat(ticks).isEqualTo(4);
    t.expectRows(rows(teams));
  }

  @Test
  void moreParentRowsThanAreHeldAtOnceAreAllReadSideBySide() {
    t.write(t.name + "_teams", Bench.ONE_PAGE.replace("<url>", t.serve(people(1, 1300)).url()));
    t.write(
        "forEach: {pipeline: "
            + t.name
            + "_teams}\nadd: {team: '{{each.id}}'}\n"
            + Bench.ONE_PAGE.replace("<url>'", "<url>/{{each.id}}', concurrency: 4"));
    assertThat(t.failure()).contains("must finish a run first");
    t.operations.run(t.name + "_teams", progress -> {});
    assertThat(t.run().run()).extracting(Run::items, Run::itemsDone).containsExactly(1300L, 1300L);
    assertThat(t.query("select count(*), count(distinct team) from <table>"))
        .containsExactly("1300|1300");
  }
}
