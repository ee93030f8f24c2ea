package io.drover.model;

import static java.util.Objects.requireNonNull;

import io.drover.common.ModelCapabilities;
import io.drover.provider.ProviderType;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/**
 * The built-in prices, limits and capabilities of well-known models, read from {@code catalog.json}.
 *
 * @param accepts the usual capabilities at each type of provider, under the type's label, and the overrides for each
 *     family of models, under any other name
 */
public record ModelCatalog(
        LocalDate date, Map<String, CapabilityOverrides> accepts, AutoDefaults auto, List<Entry> models) {
    /**
     * The models that come first in the default lists of {@code model: auto}.
     *
     * @param hard the models for code, math and media
     * @param easy the models for the other tasks
     */
    public record AutoDefaults(List<String> hard, List<String> easy) {}

    /**
     * One model in the catalog.
     *
     * @param accepts the name of the model's family in {@link ModelCatalog#accepts}
     * @param retired when the provider stopped serving the model, worded to follow "was retired"
     */
    public record Entry(
            String name,
            ProviderType provider,
            @Nullable String accepts,
            ModelMetadata metadata,
            @Nullable String retired) {}

    private static final Pattern SNAPSHOT_SUFFIX = Pattern.compile("-(\\d{8}|\\d{4}-\\d{2}-\\d{2}|latest)$");

    public static ModelCatalog builtIn() {
        JsonMapper mapper = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
                .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .build();
        return mapper.readValue(ModelCatalog.class.getResourceAsStream("/catalog.json"), ModelCatalog.class);
    }

    /**
     * Finds a model by name. A dated version, such as {@code claude-sonnet-4-5-20250929}, falls back to its family's
     * entry.
     */
    public Optional<Entry> find(String name) {
        return findExact(name).or(() -> findExact(familyOf(name)));
    }

    /** Returns a model's name without a trailing date or {@code -latest}. */
    public static String familyOf(String name) {
        return SNAPSHOT_SUFFIX.matcher(name).replaceFirst("");
    }

    /** Returns a sentence that says when the model was retired, if it was. */
    public Optional<String> retirementNotice(String name) {
        return find(name).map(Entry::retired).map(when -> "The model " + name + " was retired " + when + ".");
    }

    /**
     * Returns a model's capabilities. A model that is not in the catalog gets its provider's usual ones, marked as a
     * guess.
     */
    public ModelCapabilities capabilitiesOf(ProviderType type, Optional<Entry> catalogEntry) {
        ModelCapabilities providerDefaults =
                requireNonNull(accepts.get(type.label())).applyTo(ModelCapabilities.BASELINE);
        return catalogEntry
                .map(Entry::accepts)
                .map(accepts::get)
                .map(family -> family.applyTo(providerDefaults))
                .orElse(catalogEntry.isPresent() ? providerDefaults : providerDefaults.asGuess());
    }

    public List<Entry> servedBy(ProviderType type) {
        return models.stream()
                .filter(entry -> entry.provider() == type && entry.retired() == null)
                .toList();
    }

    private Optional<Entry> findExact(String name) {
        return models.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .findFirst();
    }
}
