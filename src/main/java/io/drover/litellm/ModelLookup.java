package io.drover.litellm;

import static org.springframework.util.PatternMatchUtils.simpleMatch;

import io.drover.model.ModelCatalog;
import io.drover.model.ModelNameResolver;
import io.drover.provider.ProviderType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.util.function.SingletonSupplier;

/** Resolves what LiteLLM accepts in the place of a model's name: an alias, an access group or a wildcard. */
final class ModelLookup {

    private final ImportedModels models;
    private final Section drover;
    private final Supplier<ModelCatalog> builtInCatalog = SingletonSupplier.of(ModelCatalog::builtIn);
    private final Set<String> listedNames = new LinkedHashSet<>();
    private final Map<String, String> aliases = new LinkedHashMap<>();
    private final Map<String, List<String>> accessGroups = new LinkedHashMap<>();

    ModelLookup(Setting root, ImportedModels models, Section drover) {
        this.models = models;
        this.drover = drover;
        for (Setting entry : root.get("model_list").items()) {
            String name = entry.get("model_name").peek();
            listedNames.add(name);
            for (String group : entry.get("model_info").get("access_groups").texts()) {
                accessGroups.computeIfAbsent(group, absent -> new ArrayList<>()).add(name);
            }
        }
    }

    void importAliases(Setting section) {
        for (Setting alias : section.members()) {
            String target = (alias.isSection() ? alias.get("model") : alias).peek();
            Optional<Section> model = models.find(target);
            if (model.isEmpty()) {
                alias.leaveOut("Its model, " + target + ", is not among the imported ones.");
            } else if (models.isTaken(alias.name()) || !alias.name().matches("(?i)(?!auto$)[^*$\\p{Cc}]{1,200}")) {
                alias.leaveOut("Drover cannot use this name, or a model already has it. Give the model another alias.");
            } else {
                alias.take();
                model.get().add("aliases", alias.name());
                aliases.put(alias.name(), target);
            }
        }
    }

    /** Returns the {@code model_name} that a name stands for. */
    String withoutAlias(String name) {
        return aliases.getOrDefault(name, name);
    }

    /** Returns Drover's name for the model that LiteLLM served under this name, if Drover serves it. */
    Optional<String> nameOf(String name) {
        if (listedNames.contains(withoutAlias(name))) {
            return models.nameOf(withoutAlias(name));
        }
        return wildcards()
                .filter(wildcard -> simpleMatch(wildcard, name))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .flatMap(wildcard -> models.nameOf(wildcard).stream())
                .findFirst()
                .or(() -> providers()
                        .sorted(Comparator.comparingInt(provider -> -patternLength(provider, name)))
                        .flatMap(provider -> nameAt(provider, name).stream())
                        // A name that Drover knows as it stands comes before one that a pattern passes on.
                        .min(Comparator.comparing(found -> !found.equals(name))));
    }

    /** Returns the entries of Drover's {@code models} that allow what one entry of a key's {@code models} did. */
    List<String> allowedBy(String entry) {
        return Stream.concat(Stream.of(entry), accessGroups.getOrDefault(entry, List.of()).stream())
                .flatMap(name -> name.contains("*") ? expand(name) : nameOf(name).stream())
                .toList();
    }

    /** Returns whether a model that these entries allow has a fallback that they do not. */
    boolean leavesOutFallbacks(Set<String> allowed) {
        Predicate<Object> isAllowed =
                name -> allowed.stream().anyMatch(entry -> simpleMatch(entry, String.valueOf(name)));
        return models.all().stream()
                .filter(model -> isAllowed.test(String.valueOf(model.get("name"))))
                .anyMatch(model -> !model.list("fallbacks").stream().allMatch(isAllowed));
    }

    /**
     * A pattern stays one only as far as the file has a wildcard for it. Otherwise it would open all of a provider's
     * models, which Drover serves as {@code provider/name}.
     */
    private Stream<String> expand(String pattern) {
        List<String> patterns = wildcards()
                .filter(wildcard -> models.find(wildcard).isEmpty())
                .filter(wildcard -> simpleMatch(wildcard, pattern) || simpleMatch(pattern, wildcard))
                .map(wildcard -> simpleMatch(wildcard, pattern) ? pattern : wildcard)
                .toList();
        Stream<String> names = Stream.concat(listedNames.stream(), aliases.keySet().stream())
                .filter(name -> simpleMatch(pattern, name))
                .flatMap(name -> models.nameOf(withoutAlias(name)).stream())
                .filter(name -> patterns.stream().noneMatch(kept -> simpleMatch(kept, name)));
        // A name that only serve-names reaches is provider/name in a key's list.
        Stream<String> qualified = patterns.stream()
                .flatMap(kept -> providers()
                        .filter(provider -> patternLength(provider, kept) > 0)
                        .max(Comparator.comparingInt(provider -> patternLength(provider, kept)))
                        .map(provider -> provider.get("name") + "/" + kept)
                        .stream());
        return Stream.concat(Stream.concat(patterns.stream(), qualified).map(Variables::literal), names);
    }

    /** Returns Drover's name for a model that a wildcard passed on to this provider. */
    private Optional<String> nameAt(Section provider, String name) {
        String prefix = provider.get("name") + "/";
        ModelCatalog catalog = builtInCatalog.get();
        String upstream = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
        if (!upstream.matches("\\w[\\w.:@/+-]{0,199}")
                || catalog.retirementNotice(upstream).isPresent()
                || wildcards()
                        .noneMatch(wildcard -> simpleMatch(wildcard, name) || simpleMatch(wildcard, prefix + name))) {
            return Optional.empty();
        }
        if (name.startsWith(prefix)) {
            return Optional.of(name).filter(any -> wildcards().anyMatch(wildcard -> simpleMatch(wildcard, name)));
        }
        boolean servesCatalog = provider.has("serve-catalog");
        if (servesCatalog
                && Stream.of(ProviderType.values())
                        .filter(type -> type.label().equals(provider.get("type")))
                        .flatMap(type -> catalog.servedBy(type).stream())
                        .anyMatch(entry -> entry.name().equals(name))) {
            return Optional.of(name);
        }
        // Any other model has its qualified name in a key's list.
        boolean isMakers = catalog.makerOf(name)
                .filter(maker -> maker.equals(provider.get("type")))
                .isPresent();
        return Optional.of(prefix + name)
                .filter(any -> patternLength(provider, name) > 0 || (servesCatalog && isMakers));
    }

    private Stream<String> wildcards() {
        return listedNames.stream().filter(name -> name.contains("*"));
    }

    private Stream<Section> providers() {
        return drover.list("providers").stream().map(Section.class::cast);
    }

    /** Returns the length of the provider's longest entry in {@code serve-names} that matches, or zero if none does. */
    private static int patternLength(Section provider, String name) {
        List<String> patterns =
                provider.list("serve-names").stream().map(String::valueOf).toList();
        return ModelNameResolver.longestPattern(patterns, name)
                .map(String::length)
                .orElse(0);
    }
}
