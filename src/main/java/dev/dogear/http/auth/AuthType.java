package dev.dogear.http.auth;

import dev.dogear.pipeline.Secrets;
import dev.dogear.pipeline.spec.Settings;
import dev.dogear.pipeline.spec.Variant;
import java.util.List;

/** One value of {@code auth.type}. */
public interface AuthType extends Variant {
  static List<AuthType> all() {
    return List.of(new Bearer(), new Basic(), new OAuth2(), new Google());
  }

  /** Notes contradictions in the settings. Reads no file and contacts nothing. */
  Auth create(Settings settings, Secrets secrets);
}
