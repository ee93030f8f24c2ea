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
 * The built-in facts about models, from {@code catalog.json}.
 *
 * @param accepts under the name of each type of provider, what its models usually accept; under other names, how a family differs
 */
public record ModelCatalog(
        LocalDate date, Map<String, CapabilitiesEntry> accepts, AutoDefaults auto, List<Entry> models) {
    /**
     * The models that lead the default lists of {@code auto}.
     *
     * @param hard for code, math and media
     * @param easy for the other tasks
     */
    public record AutoDefaults(List<String> hard, List<String> easy) {}

    /** @param retired when the provider stopped serving it, in words that follow "was retired" */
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

    /** A dated snapshot, such as {@code claude-sonnet-4-5-20250929}, has the facts of its family. */
    public Optional<Entry> find(String name) {
        return findExact(name).or(() -> findExact(familyOf(name)));
    }

    /** The name without the date of a snapshot. */
    public static String familyOf(String name) {
        return SNAPSHOT_SUFFIX.matcher(name).replaceFirst("");
    }

    /** The sentence that says so, if {@code name} is retired. */
    public Optional<String> retirementNotice(String name) {
        return find(name).map(Entry::retired).map(when -> "The model " + name + " was retired " + when + ".");
    }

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
