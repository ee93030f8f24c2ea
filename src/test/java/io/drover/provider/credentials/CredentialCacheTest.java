package io.drover.provider.credentials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.drover.common.FailureKind;
import io.drover.testing.SettableClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CredentialCacheTest {

    private final SettableClock clock = new SettableClock("2026-01-01T00:00:00Z");
    private final BlockingQueue<CredentialSource> answers = new LinkedBlockingQueue<>();
    private final AtomicInteger fetches = new AtomicInteger();
    private final CredentialCache cache = cacheWithTimeout(Duration.ofMinutes(1));

    @Test
    void callersShareOneFetchThatOutlivesTheOneWhoStartedIt() {
        cache.get().subscribe().dispose();
        CompletableFuture<Credential> second = cache.get().toFuture();
        CompletableFuture<Credential> third = cache.get().toFuture();
        Credential token = grantUntil("01:00:00");

        assertThat(List.of(second.join(), third.join(), cache.get().block())).containsOnly(token);
        assertThat(fetches).hasValue(1);
    }

    @Test
    void aCredentialNearItsExpiryServesWhileTheNextIsFetched() {
        Credential first = grantUntil("01:00:00");
        cache.get().block();
        setTime("00:56:00");

        assertThat(cache.get().block()).isSameAs(first);
        Credential second = grantUntil("02:00:00");
        await().until(() -> cache.get().block(), second::equals);
        assertThat(fetches).hasValue(2);
    }

    @Test
    void aFailedRefreshIsFeltOnlyOnceTheCredentialHasExpired() {
        Credential first = grantUntil("01:00:00");
        cache.get().block();
        refuse("down");
        refuse("down");
        setTime("00:56:00");
        assertThat(cache.get().block()).isSameAs(first);

        setTime("00:59:45");
        assertThatThrownBy(cache.get()::block).hasMessageEndingWith("down");
    }

    @Test
    void afterAFailureThereIsAPauseAndThenAllCallsShareTheNextFetch() {
        refuse("down");
        assertThatThrownBy(cache.get()::block).hasMessageEndingWith("down");
        assertThatThrownBy(cache.get()::block).hasMessageEndingWith("down");
        assertThat(fetches).hasValue(1);

        setTime("00:00:05");
        CompletableFuture<Credential> retry = cache.get().toFuture();
        CompletableFuture<Credential> other = cache.get().toFuture();
        Credential token = grantUntil("01:00:00");
        assertThat(List.of(retry.join(), other.join())).containsOnly(token);
    }

    @Test
    void afterATimeoutOnlyOneCallWaits() {
        answers.add(() -> {
            throw new TimeoutException("slow");
        });
        assertThatThrownBy(cache.get()::block).hasMessageEndingWith("slow");

        setTime("00:00:05");
        CompletableFuture<Credential> retry = cache.get().toFuture();
        assertThatThrownBy(cache.get()::block).hasMessageEndingWith("slow");
        Credential token = grantUntil("01:00:00");
        assertThat(retry.join()).isSameAs(token);
    }

    @Test
    void refusalsDropOneCredentialInEachInterval() {
        Credential first = grantUntil("01:00:00");
        Credential second = grantUntil("01:00:00");
        cache.get().block();

        assertThat(cache.drop(first, FailureKind.KEY_REFUSED)).isTrue();
        assertThat(cache.get().block()).isSameAs(second);
        assertThat(cache.drop(second, FailureKind.KEY_REFUSED)).isFalse();
        setTime("00:01:00");
        cache.drop(first, FailureKind.KEY_REFUSED);
        assertThat(cache.get().block()).isSameAs(second);
        assertThat(cache.drop(second, FailureKind.KEY_REFUSED)).isTrue();
    }

    @Test
    void aCallersForbiddenRequestTakesNoCredentialFromOthersWhileTheSourceIsDown() {
        Credential token = grantUntil("01:00:00");
        cache.get().block();
        refuse("down");

        cache.drop(token, FailureKind.KEY_FORBIDDEN);
        assertThat(cache.get().block()).isSameAs(token);
        assertThat(cache.get().block()).isSameAs(token);
        assertThat(fetches).hasValue(2);

        cache.drop(token, FailureKind.KEY_REFUSED);
        assertThatThrownBy(cache.get()::block).hasMessageEndingWith("down");
    }

    @Test
    void aSourceThatNeverAnswersIsGivenUp() {
        assertThatThrownBy(cacheWithTimeout(Duration.ofMillis(1)).get()::block).hasMessageContaining("no answer");
    }

    @Test
    void aCredentialThatArrivesExpiredIsAFailure() {
        grantUntil("00:00:00");

        assertThatThrownBy(cache.get()::block).hasMessageContaining("clock");
    }

    @Test
    void aCauseIsOneLineWithNoSecret() {
        refuse("Bad configured-secret\r\nor eyJhbGc.eyJzdWI.c2ln");

        assertThatThrownBy(cache.get()::block).hasMessageEndingWith("Bad [secret] or [secret]");
    }

    private CredentialCache cacheWithTimeout(Duration timeout) {
        CredentialSource source = () -> {
            fetches.incrementAndGet();
            return answers.take().fetch();
        };
        return new CredentialCache("p", source, List.of("configured-secret"), timeout, clock);
    }

    private Credential grantUntil(String time) {
        Credential token = new BearerToken("token", Instant.parse("2026-01-01T" + time + "Z"), Map.of());
        answers.add(() -> token);
        return token;
    }

    private void refuse(String message) {
        answers.add(() -> {
            throw new IOException(message);
        });
    }

    private void setTime(String time) {
        clock.set("2026-01-01T" + time + "Z");
    }
}
