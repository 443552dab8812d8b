package dev.dogear.http.auth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dogear.pipeline.Secrets;
import dev.dogear.pipeline.TokenStore;
import dev.dogear.pipeline.data.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Signs in with a refresh token. A server may retire it, and the last access token, with every use,
 * so all pipelines and processes with the same credential share both through the store.
 */
final class Rotation implements Auth {
  private final OAuth2.Application application;
  private final String firstToken;
  private final Secrets secrets;

  Rotation(OAuth2.Application application, String firstToken, Secrets secrets) {
    this.application = application;
    this.firstToken = firstToken;
    this.secrets = secrets;
  }

  @Override
  public boolean storesTokens() {
    return true;
  }

  /** Each client starts from the store, since a token kept from an earlier one may be replaced. */
  @Override
  public Session open(TokenStore tokens, Issuer issuer) {
    return new GrantCache(secrets)
        .session(
            spent -> {
              // The client secret is no part of this, so that it can change without breaking the
              // chain.
              Vault vault = new Vault(firstToken, application.tokenUrl() + " " + application.id());
              String stored =
                  tokens.update(
                      vault.id(),
                      before ->
                          vault.seal(
                              renew(
                                  before.map(vault::open).orElseGet(Json::object), spent, issuer)));
              return grant(vault.open(stored));
            });
  }

  private JsonNode renew(JsonNode stored, @Nullable Grant spent, Issuer issuer) {
    String refreshToken = stored.path("refreshToken").asText(firstToken);
    secrets.addObtained(refreshToken);
    Grant shared = grant(stored);
    if (shared.isFresh()
        && !shared.equals(spent)
        && stored.path("scope").asText().equals(application.scope())) {
      return stored;
    }
    long now = System.currentTimeMillis();
    JsonNode answer =
        application.ask(
            issuer, Map.of("grant_type", "refresh_token", "refresh_token", refreshToken));
    String successor = answer.path("refresh_token").asText("");
    secrets.addObtained(successor);
    Grant grant = Grant.of(answer, application.tokenUrl(), now);
    return Json.object()
        .put("refreshToken", successor.isBlank() ? refreshToken : successor)
        .put("accessToken", grant.accessToken())
        .put("renewAt", grant.renewAt())
        .put("scope", application.scope());
  }

  private static Grant grant(JsonNode stored) {
    return new Grant(stored.path("accessToken").asText(), stored.path("renewAt").asLong());
  }
}
