package dev.dogear.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseUrlTest {
  @ParameterizedTest
  @ValueSource(strings = {"p@ss", "a/b?c#d", "100%", "a+b c", "1234/x", "a:b@c/d@e", "zoë&="})
  void anAwkwardPasswordMayBeRawOrEncoded(String password) {
    String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");
    for (String text :
        List.of(
            "postgres://ana:" + password + "@db/shop",
            "postgresql://ana:" + encoded + "@db:5432/shop",
            "jdbc:postgresql://db/shop?user=ana&password=" + encoded)) {
      DatabaseUrl url = DatabaseUrl.parse(text);

      assertThat(url.user()).isEqualTo("ana");
      assertThat(url.password()).isEqualTo(password);
      assertThat(url).hasToString("db:5432/shop");
      assertThat(url.jdbcUrl()).doesNotContain("ana", "password");
    }
  }

  @Test
  void anAtSignInTheQueryBeginsNoHost() {
    DatabaseUrl url = DatabaseUrl.parse("jdbc:mysql://[::1]/shop?user=ana@corp&password=p@ss");

    assertThat(url).hasToString("[::1]:3306/shop");
    assertThat(url.password()).isEqualTo("p@ss");
    assertThat(url.isPostgres()).isFalse();
  }

  @Test
  void optionsPassThroughAndOverrideTheDefaults() {
    assertThat(DatabaseUrl.parse("postgres://db/shop?sslmode=require&connect_timeout=3").jdbcUrl())
        .contains("sslmode=require", "connectTimeout=3&", "prepareThreshold=0");
    assertThat(DatabaseUrl.parse("mysql://db/shop?ssl-mode=REQUIRED").jdbcUrl())
        .contains("sslMode=REQUIRED", "allowLocalInfile=false", "allowPublicKeyRetrieval=true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"oracle://ana:hunter2@db/x", "postgres://ana:hunter2@db:port/x", "hunter2"})
  void aRefusalNeverShowsThePassword(String text) {
    assertThatThrownBy(() -> DatabaseUrl.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("hunter2");
  }
}
