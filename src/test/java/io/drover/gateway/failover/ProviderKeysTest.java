package io.drover.gateway.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.Gate;
import io.drover.testing.OpenStream;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import org.junit.jupiter.api.Test;

/** Tests the cooldown of provider keys that are refused or out of credit. */
class ProviderKeysTest extends FailoverTestBase {

    @Test
    void aRefusedKeyEntersCooldown() {
        configureModels(M_POOLED, "");
        pool.always(request -> keyOf(request).equals("1") ? error(401, "") : Sample.answer(request));

        answeringProviders(6);

        assertThat(pool.requests()).map(FailoverTestBase::keyOf).containsOnlyOnce("1");
        assertThat(deploymentField("m@pool", "/keys/0/set_aside")).isEqualTo("key_refused");
        assertThat(deploymentField("m@pool", "/breaker")).isEqualTo("closed");
    }

    @Test
    void anEmptyAccountIsProbedLaterAndComesBack() {
        configureModels(M_THEN_F, "breaker: {open-for: 150ms}");
        a.next(error(402, ""));
        assertThat(answeringProvider()).isEqualTo("b");

        await().until(this::answeringProvider, "a"::equals);

        assertThat(deploymentField("m@a", "/keys/0/set_aside")).isEmpty();
    }

    @Test
    void theEndOfAnOlderStreamDoesNotBringAKeyBack() {
        configureModels(M_THEN_F, "");
        Gate refused = new Gate();
        a.next(Script.stream(Sample.CHAT.opening()).waitFor(refused).send(Sample.CHAT.rest()), error(401, ""));
        OpenStream older = client.stream(Sample.CHAT, "m");
        older.readUntil("Hello");
        answeringProvider();

        refused.open();
        older.readAll();

        assertThat(answeringProvider()).isEqualTo("b");
    }

    @Test
    void aProvidersRefusalOfItsOnlyKeyIsA502ThatIsNotWorthRetrying() {
        configureModels(M_ALONE, "");
        a.always(error(401, ""));

        ClientResponse answer = client.chat("m");

        assertThat(answer.status()).isEqualTo(502);
        assertThat(answer.header("x-should-retry")).isEqualTo("false");
    }

    @Test
    void theProviderTestSaysWhatIsWrongWithEachKeyWithoutShowingIt() {
        configureModels(M_POOLED, "");
        pool.always(request -> keyOf(request).equals("1")
                ? Script.ok("{\"data\":[]}")
                : Script.status(401, "{\"error\":{\"message\":\"Bad key " + secret + "-2\"}}"));
        b.close();

        ClientResponse answer = admin.post("/admin/providers/pool/test", "");

        assertThat(answer.json().path("ok").asBoolean()).isFalse();
        assertThat(answer.json().findValuesAsString("problem")).containsExactly("ok", "key_refused");
        assertThat(answer.body()).contains("Bad key").doesNotContain(secret);
        assertThat(admin.post("/admin/providers/b/test", "").json().findValuesAsString("problem"))
                .containsExactly("unreachable");
        assertThat(admin.post("/admin/providers/nobody/test", "").status()).isEqualTo(404);
    }
}
