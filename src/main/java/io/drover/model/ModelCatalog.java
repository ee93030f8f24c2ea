package io.drover.model;

import io.drover.conversation.ServiceTier;
import io.drover.provider.ProviderType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.EnumNamingStrategies;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/**
 * What is known of well-known models apart from their prices, read from {@code catalog.json}. The prices are in
 * {@link BuiltInPrices}, and {@link ProviderCatalog} joins the two.
 *
 * @param accepts capabilities, under a provider type's label or a family's name. Under {@code type/maker} and
 *     {@code type/family} is what differs at one type of provider.
 * @param families the members of each family that are not in {@code models}, and so are not served by default
 * @param makers the names that only one maker's models have, wherever they are served
 * @param resellers the sellers at which a maker's model behaves as it does at its maker
 * @param selfHosted the types of provider that run on their owner's machines, where no built-in price holds
 */
public record ModelCatalog(
        Map<String, CapabilityOverrides> accepts,
        Map<String, List<String>> families,
        Map<String, Pattern> makers,
        Map<String, Reseller> resellers,
        Set<ProviderType> selfHosted,
        AutoDefaults auto,
        List<Entry> models) {
    /**
     * The models that come first in the default lists of {@code model: auto}.
     *
     * @param hard the models for code, math and media
     * @param easy the models for the other tasks
     */
    public record AutoDefaults(List<String> hard, List<String> easy) {}

    /**
     * How a reseller's prices differ from the makers' list prices.
     *
     * @param regional the factor outside the global endpoint, by maker
     * @param tiers the factors that replace a model's own
     */
    public record Reseller(
            @Nullable Map<String, BigDecimal> regional,
            @Nullable Map<ServiceTier, BigDecimal> tiers) {}

    /**
     * One model that its maker's type of provider serves by default, or once did.
     *
     * @param accepts the name of the model's family in {@link ModelCatalog#accepts}
     * @param retired when the maker stopped offering the model, worded to follow "was retired"
     * @param callable whether a retired model may still answer, so that a call which names it is sent on
     */
    public record Entry(
            String name,
            ProviderType provider,
            @Nullable String accepts,
            ModelMetadata metadata,
            @Nullable String retired,
            boolean callable) {

        boolean isGone() {
            return retired != null && !callable;
        }
    }

    static final JsonMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
            .enumNamingStrategy(EnumNamingStrategies.KEBAB_CASE)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private static final Pattern SNAPSHOT_SUFFIX =
            Pattern.compile("[-@](\\d{8}|\\d{4}-\\d{2}-\\d{2}|latest)$|@default$");

    private static final Supplier<ModelCatalog> BUILT_IN = SingletonSupplier.of(
            () -> MAPPER.readValue(ModelCatalog.class.getResourceAsStream("/catalog.json"), ModelCatalog.class));

    /** Returns the catalog in the jar, which is read only once. */
    public static ModelCatalog builtIn() {
        return BUILT_IN.get();
    }

    /**
     * Finds a model by name. A dated version, such as {@code claude-sonnet-4-5-20250929}, falls back to the entry
     * without the date.
     */
    public Optional<Entry> find(String name) {
        return findExact(name).or(() -> findExact(withoutSnapshot(name)));
    }

    /** Returns whether two names differ only in letter case and in the snapshot that they name. */
    public static boolean isSameModel(String one, String other) {
        return withoutSnapshot(one).equalsIgnoreCase(withoutSnapshot(other));
    }

    /** Returns a model's name without a trailing date or {@code -latest}. */
    static String withoutSnapshot(String name) {
        return SNAPSHOT_SUFFIX.matcher(name).replaceFirst("");
    }

    /** Returns a sentence that says when the model was retired, if it was. */
    public Optional<String> retirementNotice(String name) {
        return find(name).map(Entry::retired).map(when -> "The model " + name + " was retired " + when + ".");
    }

    /** Returns the models that a type of provider serves by default, including retired ones that are still callable. */
    public List<Entry> servedBy(ProviderType type) {
        return models.stream()
                .filter(entry -> entry.provider() == type && !entry.isGone())
                .toList();
    }

    /** Returns the label of the maker whose models alone have such a name. */
    public Optional<String> makerOf(String name) {
        return makers.entrySet().stream()
                .filter(maker -> maker.getValue().matcher(name).matches())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private Optional<Entry> findExact(String name) {
        return models.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .findFirst();
    }
}
