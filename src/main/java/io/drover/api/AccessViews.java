package io.drover.api;

import io.drover.access.Budgets;
import io.drover.access.ClientKey;
import io.drover.access.Payer;
import io.drover.access.Spend;
import io.drover.access.StoredKey;
import io.drover.catalog.LiveConfig;
import io.drover.catalog.ModelNames;
import io.drover.catalog.Snapshot;
import io.drover.catalog.Team;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Shows keys and teams with their spend. */
@Component
public final class AccessViews {
    private final Budgets budgets;
    private final LiveConfig config;
    private final Clock clock;

    AccessViews(Budgets budgets, LiveConfig config, Clock clock) {
        this.budgets = budgets;
        this.config = config;
        this.clock = clock;
    }

    /** To be done before they are shown, for what other replicas have charged these keys and the teams. */
    public Mono<Void> catchUp(List<ClientKey> keys) {
        Snapshot snapshot = config.current();
        return budgets.catchUp(Stream.concat(
                        keys.stream().flatMap(key -> key.payers(snapshot.access()).stream()),
                        snapshot.settings().teams().stream().map(Payer::of))
                .distinct()
                .toList());
    }

    public KeyView of(StoredKey stored) {
        return view(stored.key(), "issued", stored.createdAt(), stored.revokedAt());
    }

    public KeyView ofConfigured(ClientKey key) {
        return view(key, "config", null, null);
    }

    public TeamView of(Team team) {
        return new TeamView(team, budgets.spendOf(Payer.of(team)));
    }

    Spend spendOf(ClientKey key) {
        return budgets.spendOf(key.payers(config.current().access()).get(0));
    }

    private KeyView view(ClientKey key, String source, @Nullable Instant createdAt, @Nullable Instant revokedAt) {
        String status = revokedAt != null ? "revoked" : key.isExpiredAt(clock.instant()) ? "expired" : "active";
        ModelNames names = config.current().names();
        List<String> warnings = Stream.concat(
                        faults("models ", key.terms().models(), names::faultInAllowList),
                        faults("providers ", key.terms().providers(), names::faultInProviderName))
                .toList();
        return new KeyView(key.id(), key.terms(), source, status, createdAt, revokedAt, spendOf(key), warnings, null);
    }

    private static Stream<String> faults(
            String field, @Nullable List<String> values, Function<String, Optional<String>> faultIn) {
        return Stream.ofNullable(values)
                .flatMap(List::stream)
                .flatMap(value -> faultIn.apply(value).stream())
                .map(field::concat);
    }
}
