package io.drover.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.testing.GatewayTest;
import io.drover.testing.TestClient;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the terms that the file gives to keys, directly and through their teams. */
class ConfiguredKeyTermsTest extends GatewayTest {
    @Test
    void aKeyInTheFileHasTheFieldsOfAnIssuedOneAndCanExpire() {
        serve("openai", """
keys:
  - {name: full, secret: full, role: viewer, owner: Ops@Example.com, tags: [a, b, a], expires-at: 2999-01-01,
     end-user-budget: {usd: 1, period: week}}
  - {name: past, secret: past, expires-at: 2020-01-01T10:00:00+02:00}
""");

        assertThat(admin.get("/admin/keys?search=config:")
                        .rows("status", "role", "owner", "tags", "expires_at", "end_user_budget/period"))
                .contains(
                        "active viewer ops@example.com [\"a\",\"b\"] 2999-01-01T00:00:00Z week",
                        "expired null null [] 2020-01-01T08:00:00Z ");
        assertThat(client.key("full").get("/v1/me").status()).isEqualTo(200);
        assertThat(client.key("past").get("/v1/me").status()).isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
keys: [{name: k}] | secret is missing
keys: [{name: k, secret: s, role: member}] | role must be admin or viewer
keys: [{name: k, secret: s, owner: nobody}] | owner must be one e-mail
keys: [{name: k, secret: s, expires-at: tomorrow}] | expires-at must be a date
keys: [{name: k, secret: s, expires-at: }] | would lift a limit
keys: [{name: k, secret: s, end-user-budget: {}}] | would lift a limit
budget: {} | would lift a limit
budget: {usd: 5} | period is missing
teams: [{name: t, models: []}] | would allow nothing
teams: [{name: t, providers: [nowhere]}] | nowhere
""")
    void aDoubtfulTermIsAFault(String settings, String error) {
        assertThat(drover.reload(withUrls(
                                "providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]\n" + settings))
                        .error())
                .contains(error);
        serve("openai");
    }

    @Test
    void theFileAndTheApiTakeTheSameBudget() {
        String budget = "{'usd': 0.30000000000000004, 'period': 'day'}";
        serve("openai", "keys: [{name: in-file, secret: in-file, budget: " + budget + "}]");

        assertThat(client.key("in-file").get("/v1/me").json().get("budget"))
                .isEqualTo(drover.issueKey("'name': 'issued', 'budget': " + budget)
                        .me()
                        .get("budget"))
                .hasToString("{\"usd\":0.30000000000000004,\"period\":\"day\"}");
    }

    @Test
    void aTeamsModelsAndProvidersBindItsKeys() {
        configure("""
providers:
  - {name: near, type: openai, base-url: <p>, api-keys: [k]}
  - {name: far, type: openai, base-url: <p>, api-keys: [k]}
models:
  - {name: a-near, deployments: [{provider: near}]}
  - {name: a-other, deployments: [{provider: near}]}
  - {name: a-far, deployments: [{provider: far}]}
  - {name: b-near, deployments: [{provider: near}]}
teams: [{name: bound, models: ['a-*'], providers: [near]}]
""");
        TestClient key = drover.issueKey(
                        "'name': 'k', 'team': 'BOUND', 'models': ['*-near', '*-far'], 'providers': ['near', 'far']")
                .client();

        assertThat(List.of("a-near", "a-other", "a-far", "b-near"))
                .map(model -> key.chat(model).status())
                .containsExactly(200, 403, 403, 403);
        assertThat(key.get("/v1/models").rows("id")).containsExactly("a-near");
        assertThat(key.get("/v1/models/b-near").status()).isEqualTo(404);
        assertThat(drover.issueKey("'name': 'open', 'team': 'bound'")
                        .client()
                        .get("/v1/models")
                        .rows("id"))
                .contains("a-near", "a-other")
                .doesNotContain("a-far", "b-near");
    }
}
