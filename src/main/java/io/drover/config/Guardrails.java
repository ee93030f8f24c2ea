package io.drover.config;

import io.drover.common.FailureKind;
import io.drover.common.SpellingSuggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The configured guardrails, in the order of the file. A name is found in any letter case. */
public final class Guardrails {

    private final List<Guardrail> all = new ArrayList<>();
    private final Map<String, Guardrail> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Validates the guardrails, and the names by which keys, teams and members refer to them. */
    Guardrails(ConfigFile file, MergedSettings merged, GuardrailResolver resolver) {
        Settings settings = merged.settings();
        FaultCollector faults = merged.fileFaults();
        faults.checkEach("drover.guardrails", settings.guardrails(), GuardrailEntry::name, (entry, sectionKey) -> {
            Guardrail guardrail = resolver.resolve(entry, sectionKey);
            if (byName.put(guardrail.name(), guardrail) != null) {
                throw file.error(
                        sectionKey + ".name", "repeats the name " + entry.name() + "; give each guardrail its own.");
            }
            all.add(guardrail);
        });
        faults.checkEach(
                "drover.keys",
                settings.keys(),
                Settings.KeyEntry::name,
                (key, settingKey) ->
                        faults.check(() -> requireKnown(file, settingKey + ".guardrails", key.guardrails())));
        for (int i = 0; i < settings.teams().size(); i++) {
            String settingKey = "drover.teams[" + i + "].guardrails";
            List<String> names = settings.teams().get(i).guardrails();
            merged.validate(
                    settingKey,
                    "The calls of the team's keys are refused.",
                    () -> requireKnown(file, settingKey, names));
        }
        SignInEntry signIn = settings.signIn();
        if (signIn != null) {
            faults.check(() -> requireKnown(
                    file,
                    "drover.sign-in.member-terms.guardrails",
                    signIn.memberTerms().guardrails()));
        }
    }

    public List<Guardrail> all() {
        return Collections.unmodifiableList(all);
    }

    /**
     * Returns the default guardrails and the named ones, each once.
     *
     * @throws CallFailure if a name is not configured, because the call would otherwise pass unguarded
     */
    public List<Guardrail> select(List<String> names) {
        if (names.isEmpty() && all.isEmpty()) {
            return List.of();
        }
        for (String name : names) {
            if (!byName.containsKey(name)) {
                throw FailureKind.FORBIDDEN.because("The key or its team needs the guardrail " + name
                        + ", which is no longer configured. An admin must restore it, or take it off the key or team.");
            }
        }
        return all.stream()
                .filter(guardrail ->
                        guardrail.isDefault() || names.stream().anyMatch(guardrail.name()::equalsIgnoreCase))
                .toList();
    }

    /** Describes the first of the names that is not configured, in words that follow a field's name. */
    public Optional<String> validateNames(List<String> names) {
        return names.stream()
                .filter(name -> !byName.containsKey(name))
                .findFirst()
                .map(name -> "names " + name + ", which is not a configured guardrail."
                        + SpellingSuggestions.didYouMean(name, byName.keySet()));
    }

    private List<String> requireKnown(ConfigFile file, String settingKey, List<String> names) {
        validateNames(names).ifPresent(problem -> {
            throw file.error(settingKey, problem);
        });
        return names;
    }
}
