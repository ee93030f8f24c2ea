package io.drover.provider.credentials;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Signal;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * Holds one provider's credential for all callers. One fetch runs at a time, off the event loops. A call that finds the
 * credential near its expiry starts a fetch, and goes on with the old credential.
 */
public final class CredentialCache {

    private record Entry(Credential credential, Instant refreshAt, Instant usableUntil) {}

    private static final Logger log = LoggerFactory.getLogger(CredentialCache.class);

    private static final Duration REFRESH_MARGIN = Duration.ofMinutes(5);

    /** A credential must still be valid when the request reaches the provider. */
    private static final Duration EXPIRY_MARGIN = Duration.ofSeconds(30);

    /** A credential with no stated expiry is read again this often, because its file may have been replaced. */
    private static final Duration DEFAULT_LIFETIME = Duration.ofMinutes(5);

    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);

    /** A caller can provoke a 403 at will, so refusals must not cause more fetches than this allows. */
    private static final Duration MIN_DROP_INTERVAL = Duration.ofSeconds(30);

    private final String provider;
    private final CredentialSource source;
    private final List<String> configuredSecrets;
    private final Duration fetchTimeout;
    private final Clock clock;

    private @Nullable Entry entry;

    /** A dropped credential that is probably still valid. It serves if no other can be fetched. */
    private @Nullable Entry fallback;

    private @Nullable Mono<Credential> fetch;
    private @Nullable CallFailure lastFailure;
    private boolean lastFetchTimedOut;
    private Instant nextFetch = Instant.MIN;
    private Instant nextDrop = Instant.MIN;

    public CredentialCache(
            String provider,
            CredentialSource source,
            List<String> configuredSecrets,
            Duration fetchTimeout,
            Clock clock) {
        this.provider = provider;
        this.source = source;
        this.configuredSecrets = configuredSecrets;
        this.fetchTimeout = fetchTimeout;
        this.clock = clock;
    }

    /** Returns a valid credential, or a {@link CallFailure} that names the cause. Either may come on another thread. */
    public Mono<Credential> get() {
        return Mono.defer(this::currentOrFetched);
    }

    /**
     * Drops a credential that the provider has refused, unless one was dropped a moment ago.
     *
     * @param refusal {@code KEY_FORBIDDEN} if the refusal may concern only one request or one model
     * @return whether the next call gets another credential
     */
    public synchronized boolean drop(Credential refused, FailureKind refusal) {
        if (refusal == FailureKind.KEY_REFUSED
                && fallback != null
                && fallback.credential().equals(refused)) {
            fallback = null;
        }
        if (entry == null || !entry.credential().equals(refused)) {
            return true;
        }
        if (clock.instant().isBefore(nextDrop)) {
            return false;
        }
        fallback = refusal == FailureKind.KEY_FORBIDDEN ? entry : null;
        entry = null;
        nextDrop = clock.instant().plus(MIN_DROP_INTERVAL);
        return true;
    }

    private synchronized Mono<Credential> currentOrFetched() {
        Instant now = clock.instant();
        Entry current = entry;
        boolean due = current == null || !now.isBefore(current.refreshAt());
        // While the source hangs, only the call that tries it again waits, and the others fail over at once.
        Mono<Credential> awaited = lastFetchTimedOut ? null : fetch;
        if (due && fetch == null && !now.isBefore(nextFetch)) {
            awaited = startFetch();
        }
        if (current != null && now.isBefore(current.usableUntil())) {
            return Mono.just(current.credential());
        }
        if (fallback != null && now.isBefore(fallback.usableUntil())) {
            return awaited == null ? Mono.just(fallback.credential()) : awaited.onErrorReturn(fallback.credential());
        }

        return awaited == null ? Mono.error(requireNonNull(lastFailure)) : awaited;
    }

    private Mono<Credential> startFetch() {
        Sinks.One<Credential> result = Sinks.one();
        fetch = result.asMono();
        Mono.fromCallable(() -> entryOf(source.fetch()))
                .subscribeOn(Schedulers.boundedElastic())
                // An error that comes after the timeout would otherwise be logged by Reactor, with any secret in it.
                .materialize()
                .timeout(fetchTimeout, Mono.fromSupplier(this::timedOut))
                .<Entry>dematerialize()
                .subscribe(
                        fetched -> result.emitValue(store(fetched), Sinks.EmitFailureHandler.FAIL_FAST),
                        error -> result.emitError(storeFailure(error), Sinks.EmitFailureHandler.FAIL_FAST));
        return result.asMono();
    }

    private Signal<Entry> timedOut() {
        return Signal.error(
                new TimeoutException("There was no answer within " + fetchTimeout.toSeconds() + " seconds."));
    }

    private Entry entryOf(Credential credential) {
        Instant now = clock.instant();
        Instant expiry = credential.expiry().orElse(now.plus(DEFAULT_LIFETIME));
        if (!expiry.isAfter(now)) {
            throw new IllegalStateException("They had expired when they arrived. Check this machine's clock.");
        }
        Duration lifetime = Duration.between(now, expiry);
        return new Entry(
                credential,
                expiry.minus(min(REFRESH_MARGIN, lifetime.dividedBy(2))),
                expiry.minus(min(EXPIRY_MARGIN, lifetime.dividedBy(10))));
    }

    private synchronized Credential store(Entry fetched) {
        entry = fetched;
        fallback = null;
        fetch = null;
        lastFetchTimedOut = false;
        return fetched.credential();
    }

    private CallFailure storeFailure(Throwable error) {
        String cause = CredentialErrors.describe(error, configuredSecrets);
        log.warn("The credentials for the provider {} could not be fetched. {}", provider, cause);
        CallFailure failure = FailureKind.NO_CREDENTIALS.because("Drover could not get credentials for it. " + cause);
        synchronized (this) {
            fetch = null;
            lastFailure = failure;
            lastFetchTimedOut = error instanceof TimeoutException;
            nextFetch = clock.instant().plus(PAUSE_AFTER_FAILURE);
        }
        return failure;
    }

    private static Duration min(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
