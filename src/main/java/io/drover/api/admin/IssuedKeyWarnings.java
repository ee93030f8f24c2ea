package io.drover.api.admin;

import static java.util.stream.Collectors.groupingBy;

import io.drover.access.ClientKey;
import io.drover.access.KeyRegistry;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.store.StoredEntryLoader;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.DependsOn;
import org.springframework.stereotype.Component;

/**
 * Warns, at start-up and at each reload, of issued keys that name a team or a guardrail which is not configured. Removing a
 * team frees its keys from its limits, and removing a guardrail has their calls refused, but nothing in the file shows either.
 */
@Component
@DependsOn(StoredEntryLoader.NAME)
final class IssuedKeyWarnings {
    private static final Logger log = LoggerFactory.getLogger(IssuedKeyWarnings.class);
    private static final int MAX_WARNINGS_OF_A_KIND = 50;

    private final KeyRegistry keyRegistry;

    IssuedKeyWarnings(KeyRegistry keyRegistry, LiveConfig config) {
        this.keyRegistry = keyRegistry;
        config.addListener(next -> () -> warningsFor(next).forEach(log::warn));
    }

    List<String> warningsFor(ConfigSnapshot snapshot) {
        return Stream.concat(
                        ofTeams(snapshot).limit(MAX_WARNINGS_OF_A_KIND),
                        ofGuardrails(snapshot).limit(MAX_WARNINGS_OF_A_KIND))
                .toList();
    }

    /** Returns one warning for each team that {@code snapshot} lacks, since there may be very many keys. */
    private Stream<String> ofTeams(ConfigSnapshot snapshot) {
        Map<String, List<ClientKey>> byTeam = keyRegistry
                .issuedKeys()
                .filter(key -> key.policy().team() != null)
                .collect(groupingBy(
                        key -> Objects.requireNonNull(key.policy().team()),
                        () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                        Collectors.toList()));
        return byTeam.entrySet().stream()
                .flatMap(team -> snapshot.access().validateTeamName(team.getKey()).stream()
                        .map(problem -> "The team of " + describe(team.getValue()) + " " + problem));
    }

    private Stream<String> ofGuardrails(ConfigSnapshot snapshot) {
        return keyRegistry
                .issuedKeys()
                .flatMap(key -> snapshot.guardrails().validateNames(key.policy().guardrails()).stream()
                        .map(problem ->
                                "The calls of the issued key " + key.name() + " are refused, because it " + problem));
    }

    private static String describe(List<ClientKey> keys) {
        return "the issued key " + keys.get(0).name() + (keys.size() == 1 ? "" : " and " + (keys.size() - 1) + " more");
    }
}
