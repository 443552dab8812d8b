package dev.dogear.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dogear.pipeline.Schedule;
import dev.dogear.testing.PipelineFiles;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In 2027 Amsterdam's clocks change at 01:00 UTC on 28 March and on 31 October. */
class ScheduleTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          30 2 * * *    | 03-27T00:00 | 03-27T01:30 03-28T01:00 03-29T00:30
          0,30 2 * * *  | 03-28T00:00 | 03-28T01:00 03-29T00:00 03-29T00:30
          30 2 * * *    | 10-30T00:00 | 10-30T00:30 10-31T00:30 11-01T01:30
          30 2 * * *    | 10-31T01:10 | 11-01T01:30 11-02T01:30 11-03T01:30
          0 3 * * *     | 10-30T12:00 | 10-31T02:00 11-01T02:00 11-02T02:00
          */30 * * * *  | 10-31T00:10 | 10-31T00:30 10-31T01:00 10-31T01:30
          */30 * * * *  | 03-28T00:10 | 03-28T00:30 03-28T01:00 03-28T01:30
          0 * 1 12 *    | 01-01T00:00 | 11-30T23:00 12-01T00:00 12-01T01:00
          0 9 * * MON-FRI | 01-01T12:00 | 01-04T08:00 01-05T08:00 01-06T08:00
          0 9 * * 7     | 01-01T12:00 | 01-03T08:00 01-10T08:00 01-17T08:00
          0 9 13 * 5    | 01-02T12:00 | 01-08T08:00 01-13T08:00 01-15T08:00
          0 9 31 * *    | 01-02T12:00 | 01-31T08:00 03-31T07:00 05-31T07:00
          """)
  void cronTimesComeOnceEach(String cron, String from, String expected) {
    Schedule schedule = schedule(cron, "Europe/Amsterdam");

    assertThat(Stream.iterate(schedule.first(utc(from)), schedule::next).limit(3))
        .containsExactlyElementsOf(Stream.of(expected.split(" ")).map(ScheduleTest::utc).toList());
  }

  @ParameterizedTest
  @CsvSource({
    "30 2 * * *, America/New_York",
    "30 1 * * *, America/New_York",
    "0 0 * * *, America/Santiago",
    "15 2 * * *, Australia/Lord_Howe"
  })
  void aDailyTimeComesOnEveryDayOfAYear(String cron, String zone) {
    Schedule schedule = schedule(cron, zone);
    LocalDate first = LocalDate.of(2027, 1, 1);
    Instant before = first.atStartOfDay(ZoneId.of(zone)).toInstant().minusMillis(1);

    assertThat(
            Stream.iterate(schedule.first(before), due -> schedule.next(due.plusMillis(250)))
                .limit(365)
                .map(due -> LocalDate.ofInstant(due, ZoneId.of(zone))))
        .containsExactlyElementsOf(first.datesUntil(first.plusYears(1)).toList());
  }

  @Test
  void theLeapDayComes() {
    assertThat(schedule("0 0 29 2 *", "UTC").next(utc("01-01T00:00")))
        .isEqualTo("2028-02-29T00:00:00Z");
  }

  @Test
  void anIntervalIsDueAtOnceAndThenAfterItsLength() {
    Schedule schedule = schedule("90m", "UTC");

    assertThat(schedule.first(utc("01-01T00:00"))).isEqualTo(utc("01-01T00:00"));
    assertThat(schedule.next(utc("01-01T00:00"))).isEqualTo(utc("01-01T01:30"));
  }

  private static Schedule schedule(String text, String zone) {
    return PipelineFiles.parse(Samples.SOURCE + "schedule: '" + text + "'\ntimezone: " + zone)
        .schedule();
  }

  private static Instant utc(String dayAndTime) {
    return Instant.parse("2027-" + dayAndTime + ":00Z");
  }
}
