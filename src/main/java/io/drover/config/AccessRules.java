package io.drover.config;

import io.drover.common.Digests;
import io.drover.common.SpellingSuggestions;
import io.drover.model.ModelNameResolver;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the configured teams, the budget of all keys and the trusted proxies, and validates the configured keys. */
public final class AccessRules {
    /** Names that are equal in this order are one team. */
    public static final Comparator<String> TEAM_NAME_ORDER =
            Comparator.comparing(AccessRules::normalize, String.CASE_INSENSITIVE_ORDER);

    private final Map<String, Team> teams = new TreeMap<>(TEAM_NAME_ORDER);
    private final IpRanges trustedProxies;
    private final @Nullable Budget totalBudget;

    /** Validates the keys, teams and trusted proxies. */
    AccessRules(ConfigFile file, MergedSettings merged, ModelNameResolver modelNames, Consumer<String> warnings) {
        Settings settings = merged.settings();
        totalBudget = settings.budget();
        FaultCollector faults = merged.fileFaults();
        if (IpRanges.areValid(settings.trustedProxies())) {
            trustedProxies = new IpRanges(settings.trustedProxies());
        } else {
            faults.add(file.error("drover.trusted-proxies", IpRanges.FORMAT_MESSAGE + "."));
            trustedProxies = new IpRanges(List.of());
        }
        faults.checkEach("drover.teams", settings.teams(), Team::name, (team, settingKey) -> {
            merged.checkAllowList(settingKey + ".models", team.models(), modelNames::validateAllowListEntry);
            merged.checkAllowList(settingKey + ".providers", team.providers(), modelNames::validateProviderName);
            if (teams.put(team.name(), team) != null) {
                faults.add(file.error(
                        settingKey + ".name", "repeats the name " + team.name() + "; give each team its own."));
            }
        });
        if (settings.signIn() != null) {
            merged.checkAllowList(
                    "drover.sign-in.member-terms.models",
                    settings.signIn().memberTerms().models(),
                    modelNames::validateAllowListEntry);
        }
        checkKeys(file, merged, modelNames);
        for (Settings.KeyEntry key : settings.keys()) {
            Optional.ofNullable(key.team())
                    .filter(team -> !faults.isUnusable("drover.teams") && !team.equals(SettingsBinder.STAND_IN))
                    .flatMap(this::validateTeamName)
                    .ifPresent(problem -> warnings.accept("The team of the key " + key.name() + " " + problem));
        }
    }

    /** Returns the budget of all keys together, or null if there is none. */
    public @Nullable Budget totalBudget() {
        return totalBudget;
    }

    public IpRanges trustedProxies() {
        return trustedProxies;
    }

    /**
     * Finds a team in any letter case, so that no spelling escapes its limits. A team that is not configured has no
     * limits.
     */
    public Team team(String name) {
        Team configured = teams.get(name);
        return configured == null ? Team.unconfigured(name) : configured;
    }

    /**
     * Returns a warning if no team with this name is configured. A key with such a team is still accepted, because a
     * team may serve only to group usage.
     */
    public Optional<String> validateTeamName(String name) {
        if (teams.containsKey(name)) {
            return Optional.empty();
        }
        String suggestion = SpellingSuggestions.didYouMean(name, teams.keySet());
        return Optional.of(
                "is " + name + ", which is not configured, so no team's budget or limits apply." + suggestion);
    }

    /** Unicode can write an accented letter as one character or as two, and both look the same. */
    private static String normalize(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    private static void checkKeys(ConfigFile file, MergedSettings merged, ModelNameResolver modelNames) {
        Settings settings = merged.settings();
        Set<String> keyNames = new HashSet<>(Set.of("admin"));
        Set<String> hashes = new HashSet<>();
        Optional.ofNullable(settings.adminKey()).map(Digests::sha256Hex).ifPresent(hashes::add);
        FaultCollector faults = merged.fileFaults();
        for (int i = 0; i < settings.keys().size(); i++) {
            Settings.KeyEntry key = settings.keys().get(i);
            String settingKey = "drover.keys[" + i + "]";
            faults.check(() -> {
                if (!keyNames.add(key.name().toLowerCase(Locale.ROOT))) {
                    throw file.error(
                            settingKey + ".name", "is " + key.name() + ", which is taken; give each key its own.");
                }
            });
            String secretKey = settingKey + (key.secretSha256() == null ? ".secret" : ".secret-sha256");
            if (key.secret() == null && key.secretSha256() == null) {
                faults.add(file.error(secretKey, "is missing; add it, or its hash as secret-sha256."));
            } else if ((key.secret() == null || key.secretSha256() == null) && !hashes.add(key.secretHash())) {
                faults.add(file.error(secretKey, KeyRules.TAKEN_SECRET_MESSAGE + "."));
            }
            KeyValidator.faultsBeyondAnnotations(settingKey, key).forEach(fault -> faults.add(file.error(fault)));
            merged.checkAllowList(settingKey + ".models", key.models(), modelNames::validateAllowListEntry);
            merged.checkAllowList(settingKey + ".providers", key.providers(), modelNames::validateProviderName);
        }
    }
}
