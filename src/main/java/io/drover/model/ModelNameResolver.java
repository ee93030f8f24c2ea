package io.drover.model;

import static org.springframework.util.PatternMatchUtils.simpleMatchIgnoreCase;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.SpellingSuggestions;
import io.drover.provider.Provider;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Resolves the name that a caller or a setting gives to a model, and words the errors for a name that is unknown. */
public final class ModelNameResolver {

    /**
     * The model that a name resolved to.
     *
     * @param exact false if a {@code *} alias chose a model that the caller did not name
     */
    public record Match(Model model, boolean exact) {}

    private static final Pattern UPSTREAM_NAME = Pattern.compile("\\w[\\w.:@/+-]{0,199}");
    private static final int MAX_QUOTED_CHARS = 100;

    private final List<Model> models;
    private final Map<String, Provider> providers;
    private final List<Provider> catalogProviders;
    private final Map<String, Provider> providersByPattern;
    private final ModelCatalog catalog;
    private final ResilienceSettings resilience;
    private final DeploymentFactory deploymentFactory;
    private final Map<String, Model> modelsByName = new HashMap<>();
    private final List<Map.Entry<String, Model>> prefixesLongestFirst = new ArrayList<>();
    private final Map<String, Deployment> deploymentsByQualifiedName = new HashMap<>();

    /**
     * @param unlisted retired models that a name still reaches, but that are never suggested
     * @param catalogProviders the providers that serve the catalog's models of their type
     * @param providersByPattern the provider for each entry of {@code serve-names}
     */
    public ModelNameResolver(
            List<Model> models,
            List<Model> unlisted,
            Map<String, Provider> providers,
            List<Provider> catalogProviders,
            Map<String, Provider> providersByPattern,
            ModelCatalog catalog,
            DeploymentFactory deploymentFactory,
            ResilienceSettings resilience) {
        this.models = models;
        this.providers = providers;
        this.catalogProviders = catalogProviders;
        this.providersByPattern = providersByPattern;
        this.catalog = catalog;
        this.resilience = resilience;
        this.deploymentFactory = deploymentFactory;
        unlisted.forEach(model -> modelsByName.put(normalize(model.name()), model));
        for (Model model : models) {
            modelsByName.put(normalize(model.name()), model);
            for (String alias : model.aliases()) {
                if (alias.endsWith("*")) {
                    prefixesLongestFirst.add(Map.entry(normalize(alias.substring(0, alias.length() - 1)), model));
                } else {
                    modelsByName.put(normalize(alias), model);
                }
            }
            model.deployments().stream()
                    .filter(deployment -> deployment.canary() == null)
                    .forEach(deployment -> deploymentsByQualifiedName.putIfAbsent(
                            normalize(deployment.provider().name() + "/" + deployment.upstreamModel()),
                            deployment.withoutModelSettings()));
        }
        prefixesLongestFirst.sort(
                Comparator.comparingInt(prefix -> -prefix.getKey().length()));
    }

    /**
     * Tries a configured name or exact alias first, then the longest {@code *} alias, then
     * {@code provider/upstream-name}, then a provider's {@code serve-names}, and last a maker's model that is only in the price tables.
     */
    public Optional<Match> find(String name) {
        String normalized = normalize(name);
        Model named = modelsByName.get(normalized);
        if (named != null) {
            return Optional.of(new Match(named, true));
        }
        for (Map.Entry<String, Model> prefix : prefixesLongestFirst) {
            if (normalized.startsWith(prefix.getKey())) {
                return Optional.of(new Match(prefix.getValue(), false));
            }
        }
        return findByQualifiedName(name.strip())
                .or(() -> findByPattern(name.strip()))
                .or(() -> findAtMaker(normalized))
                .map(model -> new Match(model, true));
    }

    /** Returns the entry of {@code serve-names} that takes a name. The longest wins, case is ignored, and none takes {@code auto}. */
    public static Optional<String> longestPattern(Collection<String> patterns, String name) {
        return patterns.stream()
                .filter(pattern -> !name.equalsIgnoreCase("auto") && simpleMatchIgnoreCase(pattern, name))
                .max(Comparator.comparingInt(String::length));
    }

    /** The model keeps its qualified name. */
    private Optional<Model> findByPattern(String name) {
        return longestPattern(providersByPattern.keySet(), name)
                .map(providersByPattern::get)
                .flatMap(provider -> findByQualifiedName(provider.name() + "/" + name));
    }

    /** The model keeps its qualified name, so a key that may use only some models gains none by it. */
    private Optional<Model> findAtMaker(String name) {
        return Optional.of(name)
                .filter(UPSTREAM_NAME.asMatchPredicate())
                .flatMap(catalog::makerOf)
                .flatMap(maker -> catalogProviders.stream()
                        .filter(provider -> provider.type().label().equals(maker))
                        .findFirst())
                .flatMap(provider -> findByQualifiedName(provider.name() + "/" + name))
                .filter(model -> model.metadata().price() != null);
    }

    /**
     * Returns the 404 for a name that {@link #find} does not know. It suggests only models that are {@code visible} to
     * the caller.
     */
    public CallFailure unknownModelFailure(String name, Predicate<String> visible) {
        String shown = name.length() > MAX_QUOTED_CHARS ? name.substring(0, MAX_QUOTED_CHARS) + "…" : name;
        String reason = catalog.retirementNotice(
                        shown.substring(shown.indexOf('/') + 1).strip())
                .orElse("There is no model named '" + shown + "'.");
        return FailureKind.UNKNOWN_MODEL.because(reason + suggestion(shown, visible));
    }

    /**
     * Returns the reason why an entry in a key's {@code models} could never match, or nothing if the entry is valid.
     */
    public Optional<String> validateAllowListEntry(String pattern) {
        if (pattern.contains("*") || pattern.equalsIgnoreCase("auto")) {
            return Optional.empty();
        }
        Optional<String> resolved = find(pattern).map(match -> match.model().name());
        if (resolved.isEmpty()) {
            return Optional.of(describeUnknownModel(pattern));
        }
        return resolved.filter(name -> !name.equalsIgnoreCase(pattern))
                .map(name -> "names the alias " + pattern + "; write the model's own name, " + name + ".");
    }

    /** Returns an error message if no provider has this name. */
    public Optional<String> validateProviderName(String name) {
        return providers.containsKey(name)
                ? Optional.empty()
                : Optional.of(describeUnknownProvider(name, providers.keySet()));
    }

    public static String describeUnknownProvider(String name, Set<String> providers) {
        return "names %s, which is not a provider. The providers are %s.".formatted(name, String.join(", ", providers));
    }

    public String describeUnknownModel(String name) {
        return "names " + name + ", which is not a model." + suggestion(name, any -> true);
    }

    private String suggestion(String name, Predicate<String> visible) {
        List<String> nearest = SpellingSuggestions.nearest(
                name, models.stream().map(Model::name).filter(visible).toList(), 3);
        return nearest.isEmpty() ? "" : " The nearest names are: " + String.join(", ", nearest) + ".";
    }

    /** Resolves a name of the form {@code provider/upstream-name}, and ignores any alias that also matches it. */
    public Optional<Model> findByQualifiedName(String name) {
        int slash = name.indexOf('/');
        Provider provider = slash < 0 ? null : providers.get(name.substring(0, slash));
        String upstream = name.substring(slash + 1);
        if (provider == null || !UPSTREAM_NAME.matcher(upstream).matches()) {
            return Optional.empty();
        }
        // A configured deployment keeps its price, limits and breaker under this name too.
        Deployment deployment = deploymentsByQualifiedName.get(normalize(name));
        if (deployment == null) {
            if (deploymentFactory.isGone(provider, upstream)) {
                return Optional.empty();
            }
            deployment = deploymentFactory.unconfigured(provider.name() + "/" + upstream, provider, upstream);
        }
        String resolved = provider.name() + "/" + deployment.upstreamModel();
        return Optional.of(new Model(
                resolved,
                provider.name() + "/*",
                List.of(),
                Model.Balance.WEIGHT,
                List.of(deployment),
                List.of(),
                resilience));
    }

    private static String normalize(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
