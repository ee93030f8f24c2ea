package io.drover.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Digests;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.IssuedKey;
import io.drover.testing.RunningDrover;
import io.drover.testing.SettableClock;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests rotating keys and bringing existing ones in. */
class KeySecretsTest extends GatewayTest {
    private static final String PROVIDERS = "providers: [{name: p, type: openai, base-url: <p>, api-keys: [k]}]\n";

    @Test
    void aRotationEndsTheOldSecretAndKeepsTheIdAndSpend() {
        serve("openai");
        IssuedKey old = drover.issueKey("'name': 'turned', 'budget': {'usd': 0.00007, 'period': 'week'}");
        assertThat(old.client().chat("m").status()).isEqualTo(200);

        IssuedKey fresh = rotate(old, "");

        ClientResponse refused = old.client().chat("m");
        assertThat(refused.status()).isEqualTo(401);
        assertThat(drover.awaitRecord(refused).toString()).contains(old.id(), "has been rotated");
        assertThat(fresh.me().path("id").asString()).isEqualTo(old.id());
        assertThat(fresh.client().chat("m").status()).isEqualTo(402);
        assertThat(admin.get("/admin/audit").body()).contains("key.rotate").doesNotContain(fresh.secret());
    }

    @Test
    void secretsInGraceFollowChangesAndEndWithARevocationOrAPlainRotation() {
        IssuedKey first = drover.issueKey("'name': 'graced'");
        IssuedKey second = rotate(first, "{'grace': '1h'}");
        IssuedKey third = rotate(second, "{'grace': '1h'}");
        third.patch("'rpm': 77");
        assertThat(first.me().path("rpm").asInt()).isEqualTo(77);
        assertThat(admin.get(first.path())
                        .json()
                        .path("previous_secret_expires_at")
                        .isString())
                .isTrue();

        IssuedKey fourth = rotate(third, "{}");
        assertThat(statuses(first, second, third, fourth)).containsExactly(401, 401, 401, 200);

        IssuedKey fifth = rotate(fourth, "{'grace': '1h'}");
        fifth.revoke();
        assertThat(statuses(fourth, fifth)).containsExactly(401, 401);
        assertThat(admin.post(fifth.path() + "/rotate", "").error()).contains("revoked");
    }

    @Test
    void aGraceOutlastsARestartAndThenEnds(@TempDir Path folder) {
        SettableClock clock = new SettableClock("2027-01-30T12:00:00Z");
        String file = RunningDrover.configFile(withUrls(PROVIDERS));
        List<String> secrets;
        try (RunningDrover own = RunningDrover.start(folder, clock, file)) {
            IssuedKey key = own.issueKey("'name': 'k'");
            secrets = List.of(key.secret(), rotate(key, "{'grace': '1h'}").secret());
        }
        try (RunningDrover own = RunningDrover.start(folder, clock, file)) {
            assertThat(secrets)
                    .map(secret -> own.anonymous().key(secret).get("/v1/me").status())
                    .containsExactly(200, 200);
            clock.set("2027-01-30T13:00:00Z");
            assertThat(secrets)
                    .map(secret -> own.anonymous().key(secret).get("/v1/me").status())
                    .containsExactly(401, 200);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'grace': 60}",
                "{'grace': '-1h'}",
                "{'grace': '366d'}",
                "{'grace': {}}",
                "{'grase': '1h'}",
                "{'grace': 'soon'}"
            })
    void aDoubtfulGraceChangesNothing(String body) {
        IssuedKey key = drover.issueKey("'name': 'kept'");

        assertThat(admin.send("POST", key.path() + "/rotate", body).toString())
                .startsWith("400")
                .contains("grace");
        assertThat(statuses(key)).containsExactly(200);
    }

    @Test
    void aKeyIsBroughtInByItsSecretOrItsHash() {
        List<String> secrets = List.of(newSecret(), newSecret(), newSecret());
        configure(
                PROVIDERS + "keys: [{name: hashed, secret-sha256: '%s'}]".formatted(Digests.sha256Hex(secrets.get(0))));
        ClientResponse bySecret = bringIn("secret", secrets.get(1));
        bringIn("secret_sha256", Digests.sha256Hex(secrets.get(2)).toUpperCase(Locale.ROOT));

        String shown = bySecret.body()
                + admin.get("/admin/keys").body()
                + admin.get("/admin/audit").body();
        for (String secret : secrets) {
            assertThat(client.key(secret).get("/v1/me").status()).isEqualTo(200);
            assertThat(client.key(Digests.sha256Hex(secret)).get("/v1/me").status())
                    .isEqualTo(401);
            assertThat(shown).doesNotContain(secret, Digests.sha256Hex(secret));
        }
    }

    @Test
    void aSecretThatAnyKeyHasHadIsRefused() {
        configure(PROVIDERS);
        IssuedKey replaced = drover.issueKey("'name': 'replaced'");
        IssuedKey valid = rotate(replaced, "");
        IssuedKey revoked = drover.issueKey("'name': 'revoked'");
        revoked.revoke();

        for (String secret : List.of(
                replaced.secret(),
                valid.secret(),
                revoked.secret(),
                RunningDrover.ADMIN_KEY,
                RunningDrover.CLIENT_KEY)) {
            assertThat(bringIn("secret", secret).error()).contains("same as another key's");
            assertThat(bringIn("secret_sha256", Digests.sha256Hex(secret)).error())
                    .contains("same as another key's");
        }
        for (String secret : List.of(replaced.secret(), valid.secret(), revoked.secret(), RunningDrover.ADMIN_KEY)) {
            assertThat(drover.reload(withUrls(PROVIDERS)
                                    + "keys: [{name: k, secret-sha256: '%s'}]".formatted(Digests.sha256Hex(secret)))
                            .error())
                    .contains("secret-sha256", "same as another key's");
        }
        configure(PROVIDERS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
'secret': 'short' | secret must have 16
'secret': 'one-long-secret,and-another' | secret must be ASCII
'secret_sha256': 'abc' | secret_sha256 must be the 64
'secret': 'x', 'secret_sha256': 'y' | together with secret
'role': 'member' | role must be admin or viewer
'owner': 'nobody' | owner must be one e-mail
'tags': ['a,b'] | tags[0] must be one line
'end_user_budget': {'usd': 1} | end_user_budget.period
""")
    void aBadFieldIsNamed(String fields, String error) {
        assertThat(admin.send("POST", "/admin/keys", "{'name': 'k', " + fields + "}")
                        .toString())
                .startsWith("400")
                .contains(error);
    }

    private ClientResponse bringIn(String field, String value) {
        return admin.send("POST", "/admin/keys", "{'name': 'brought', '%s': '%s'}".formatted(field, value));
    }

    private static IssuedKey rotate(IssuedKey key, String body) {
        ClientResponse rotated = key.drover().admin().send("POST", key.path() + "/rotate", body);
        assertThat(rotated.status()).as(rotated.body()).isEqualTo(200);
        return new IssuedKey(key.id(), rotated.json().path("secret").asString(), key.drover());
    }

    private static List<Integer> statuses(IssuedKey... keys) {
        return Stream.of(keys).map(key -> key.client().get("/v1/me").status()).toList();
    }

    private static String newSecret() {
        return "sk-" + UUID.randomUUID();
    }
}
