package io.drover.config;

import static java.util.Objects.requireNonNullElse;

import io.drover.common.Dialect;
import io.drover.common.RateLimits;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.model.ModelCatalog;
import io.drover.model.ModelMetadata;
import io.drover.model.ModelNameResolver;
import io.drover.model.ResilienceSettings;
import io.drover.pricing.Price;
import io.drover.provider.Provider;
import io.drover.provider.ProviderType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.springframework.core.env.ConfigurableEnvironment;

/** Resolves the references in {@link Settings}, and fills in from the catalog what they leave out. */
final class ConfigSnapshotBuilder {

    private final ConfigFile file;
    private final Settings settings;
    private final ModelCatalog catalog;
    private final UrlResolver addresses;
    private final ProviderResolver resolver;
    private final ResilienceSettings resilience;

    private final Map<String, Provider> providers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Model> models = new ArrayList<>();
    private final Set<String> takenNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> deploymentIds = new HashSet<>();
    private final List<String> warnings = new ArrayList<>();

    ConfigSnapshotBuilder(ConfigFile file, ConfigurableEnvironment environment, ModelCatalog catalog) {
        this.file = file;
        this.settings = new SettingsBinder(file, environment, warnings::add).bind();
        this.catalog = catalog;
        this.addresses = new UrlResolver(file, environment);
        this.resolver = new ProviderResolver(file, file.placeholders(environment), addresses);
        this.resilience = ResilienceSettings.DEFAULTS.with(settings.resilience());
    }

    ConfigSnapshot build() {
        checkSizes();
        if (settings.redisSslBundle() != null && settings.redisUrl() == null) {
            throw file.fault("drover.redis-ssl-bundle", "has no effect without redis-url.");
        }
        List<Provider> servingCatalog = addProviders();
        for (int i = 0; i < settings.models().size(); i++) {
            models.add(model(settings.models().get(i), "drover.models[" + i + "]"));
        }
        addCatalogModels(servingCatalog);
        if (models.isEmpty()) {
            warnings.add("No model is configured, so calls must name one as provider/model.");
        }
        warnings.addAll(MissingPriceWarnings.of(settings, models));
        if (settings.retention().toDays() < 1) {
            warnings.add("drover.retention is less than a day, so calls are soon deleted. Its unit m means minutes.");
        }
        ModelNameResolver names = new ModelNameResolver(models, providers, catalog, resilience);
        checkFallbacks(names);
        if (settings.compaction() != null) {
            answering("drover.compaction.model", settings.compaction().model(), names);
        }

        return new ConfigSnapshot(
                file,
                settings,
                List.copyOf(providers.values()),
                List.copyOf(models),
                names,
                resilience,
                new AccessRules(file, settings, names, warnings::add),
                new TaskModelLists(
                        settings.routing().tasks(), models, catalog, (at, name) -> answering(at, name, names)),
                AlertSettings.of(settings.alerts(), file, addresses),
                List.copyOf(warnings));
    }

    /** A body is held in one array. */
    private void checkSizes() {
        Map.of("max-request-size", settings.maxRequestSize(), "max-reply-size", settings.maxReplySize())
                .forEach((key, size) -> {
                    if (size.toMegabytes() > 1024) {
                        throw file.fault("drover." + key, "must be 1GB or less.");
                    }
                });
    }

    private List<Provider> addProviders() {
        List<Provider> servingCatalog = new ArrayList<>();
        List<Settings.ProviderEntry> entries = resolver.entries(settings);
        for (int i = 0; i < entries.size(); i++) {
            Settings.ProviderEntry entry = entries.get(i);
            String at = "drover.providers[" + i + "]";
            Provider provider = resolver.resolve(entry, at);
            if (providers.put(provider.name(), provider) != null) {
                throw file.fault(at + ".name", "repeats the name " + entry.name() + "; give each provider its own.");
            }
            if (entry.serveCatalog() && catalog.servedBy(entry.type()).isEmpty()) {
                throw file.fault(
                        at + ".serve-catalog",
                        "has no effect: the catalog has no models for this type. List them under models.");
            }
            if (entry.serveCatalog() || settings.models().isEmpty()) {
                servingCatalog.add(provider);
            }
        }
        return servingCatalog;
    }

    private Model model(Settings.ModelEntry entry, String at) {
        claim(entry.name(), at + ".name");
        entry.aliases().stream()
                .filter(alias -> !alias.equalsIgnoreCase(entry.name()))
                .forEach(alias -> claim(alias, at + ".aliases"));
        ResilienceSettings own = resilience.with(entry.resilience());
        List<Deployment> deployments = IntStream.range(0, entry.deployments().size())
                .mapToObj(i -> deployment(entry, entry.deployments().get(i), own, at + ".deployments[" + i + "]"))
                .toList();
        if (deployments.stream().allMatch(deployment -> deployment.canary() != null)) {
            throw file.fault(at + ".deployments", "are all canaries; add one without canary to take the other calls.");
        }
        return new Model(
                entry.name(), entry.name(), entry.aliases(), entry.balance(), deployments, entry.fallbacks(), own);
    }

    private Deployment deployment(
            Settings.ModelEntry model, Settings.DeploymentEntry entry, ResilienceSettings own, String at) {
        Provider provider = providers.get(entry.provider());
        if (provider == null) {
            throw file.fault(at + ".provider", ModelNameResolver.notAProvider(entry.provider(), providers.keySet()));
        }
        String written = requireNonNullElse(entry.model(), model.name());
        String upstream = provider.type().dialect() == Dialect.GEMINI ? written.replaceFirst("^models/", "") : written;
        catalog.retirementOf(upstream)
                .ifPresent(notice -> warnings.add(notice + " " + model.name() + " still uses it."));
        // An Azure deployment's name is its owner's choice, and says nothing about the model.
        Optional<ModelCatalog.Entry> listed = catalog.find(upstream)
                .or(() -> provider.type() == ProviderType.AZURE_OPENAI ? catalog.find(model.name()) : Optional.empty());
        ModelMetadata known = listed.map(ModelCatalog.Entry::facts).orElse(ModelMetadata.UNKNOWN);
        Settings.PriceEntry price = entry.price() == null ? model.price() : entry.price();
        ModelMetadata facts = known.with(model, price == null ? null : Price.of(price));
        RateLimits limits = new RateLimits(entry.rpm(), entry.tpm(), entry.maxConcurrent());
        return new Deployment(
                idFor(model.name(), provider),
                provider,
                upstream,
                entry.weight(),
                limits,
                entry.canary(),
                own.breaker(),
                facts,
                model.accepts().over(catalog.acceptsOf(provider.type(), listed)));
    }

    /** A configured name hides the catalog's; providers of one type become deployments of the same model. */
    private void addCatalogModels(List<Provider> serving) {
        Map<String, List<Deployment>> byName = new LinkedHashMap<>();
        for (Provider provider : serving) {
            for (ModelCatalog.Entry entry : catalog.servedBy(provider.type())) {
                if (!takenNames.contains(entry.name())) {
                    byName.computeIfAbsent(entry.name(), name -> new ArrayList<>())
                            .add(new Deployment(
                                    idFor(entry.name(), provider),
                                    provider,
                                    entry.name(),
                                    1,
                                    RateLimits.NONE,
                                    null,
                                    resilience.breaker(),
                                    entry.facts(),
                                    catalog.acceptsOf(provider.type(), Optional.of(entry))));
                }
            }
        }
        byName.forEach((name, deployments) -> models.add(new Model(
                name, name, List.of(), Model.Balance.WEIGHT, List.copyOf(deployments), List.of(), resilience)));
    }

    private void claim(String name, String at) {
        if (name.equalsIgnoreCase("auto")) {
            throw file.fault(at, "cannot be auto, which is reserved; choose another name.");
        }
        if (!takenNames.add(name)) {
            throw file.fault(
                    at,
                    "repeats " + name
                            + ", which already names a model. For one model in several places, list several deployments.");
        }
    }

    private String idFor(String model, Provider provider) {
        String stem = model.replaceAll("[^\\w.-]", "_") + "@" + provider.name();
        String id = stem;
        for (int n = 2; !deploymentIds.add(id); n++) {
            id = stem + "~" + n;
        }
        return id;
    }

    private void checkFallbacks(ModelNameResolver names) {
        for (int i = 0; i < settings.models().size(); i++) {
            Model model = models.get(i);
            String at = "drover.models[" + i + "].fallbacks";
            for (String name : model.fallbacks()) {
                if (named(at, name, names).name().equals(model.name())) {
                    throw file.fault(at, "names " + name + ", which is this model itself; remove it.");
                }
            }
        }
    }

    private Model answering(String at, String name, ModelNameResolver names) {
        Model model = named(at, name, names);
        if (model.facts().embedding()) {
            throw file.fault(at, "names " + name + ", which only makes embeddings.");
        }
        return model;
    }

    private Model named(String at, String name, ModelNameResolver names) {
        ModelNameResolver.Match match = names.find(name).orElseThrow(() -> file.fault(at, names.notAModel(name)));
        if (!match.exact()) {
            warnings.add("%s names %s, which is no model of its own. A * alias makes it %s."
                    .formatted(at, name, match.model().name()));
        }
        return match.model();
    }
}
