package io.drover.provider.spi;

import io.drover.common.ChatHabits;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.embeddings.EmbeddingsFormat;
import io.drover.dialect.media.RerankFormat;
import io.drover.pricing.CacheRatios;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Describes one type of provider: its URLs, how it takes a key, what it offers, and how it words its errors.
 *
 * <p>One adapter serves all configured providers of its type. It is called on event loops, so it must be immutable and
 * must not block.
 */
public interface ProviderAdapter {

    /**
     * Returns the base URL for a provider that configures none, or null if the configuration must give one.
     *
     * @param region see {@link ProviderAddress#region}
     */
    @Nullable
    String defaultBaseUrl(String region);

    /** Returns the environment variables that can add this provider. The first one that is set is used. */
    default List<KeyVariable> keyVariables() {
        return List.of();
    }

    /** Returns whether the configuration must give a key, or else headers that may hold one. */
    default boolean requiresKey() {
        return true;
    }

    /** Returns the settings that this provider's address has beside {@code base-url}. */
    default Set<AddressSetting> addressSettings() {
        return Set.of();
    }

    /** Removes a trailing path that {@link #url} adds by itself, since people often paste it as part of a base URL. */
    default String normalizeBaseUrl(String baseUrl) {
        return baseUrl;
    }

    /** Converts a model's name from the way the configuration writes it to the form that {@link #url} takes. */
    default String normalizeModelName(String model) {
        return model;
    }

    /** Returns whether an account's owner chooses the names of its models, so that a name may not identify a model. */
    default boolean hasCustomModelNames() {
        return false;
    }

    /** Returns whether the provider has a route for the operation. */
    boolean offers(Operation operation);

    /** Returns whether the provider's Responses API has a route for compaction. Elsewhere the model writes a summary. */
    default boolean compactsResponses() {
        return false;
    }

    /** Returns the APIs that a deployment's setting {@code api} may name. */
    Set<ProviderApi> apis();

    /**
     * Returns the API for a deployment that names none. It speaks the caller's own dialect wherever the provider serves
     * the model in that dialect.
     */
    ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation);

    /** Returns how the provider speaks Chat. */
    default ChatHabits chatHabits() {
        return ChatHabits.NONE;
    }

    /** Returns the URL to which an attempt is posted. */
    String url(ProviderAddress address, ProviderRoute route);

    /** Returns whether the URL for an API takes Anthropic's parameter {@code beta}. */
    default boolean takesBetaParameter(ProviderApi api) {
        return api == ProviderApi.MESSAGES;
    }

    /** Returns the format in which the provider takes texts for a model's embeddings. */
    default EmbeddingsFormat embeddingsFormat(String model) {
        return EmbeddingsFormat.OPENAI;
    }

    /** Returns the format in which the provider takes a rerank. */
    default RerankFormat rerankFormat() {
        return RerankFormat.COMMON;
    }

    /** Returns what a route needs changed in its dialect's usual request, or null if it takes that as it is. */
    default @Nullable RequestEditor requestEditor(ProviderAddress address, ProviderRoute route) {
        return null;
    }

    /**
     * Returns the URL of the provider's list of models, or null if it has none. Reading the list is free and needs a
     * valid key, so it tests a key.
     */
    @Nullable
    String modelsUrl(ProviderAddress address);

    /** Returns whether the provider stores responses, so that a later call can continue one by its id. */
    default boolean storesResponses() {
        return false;
    }

    /** Returns whether the provider has OpenAI's routes for conversations. */
    default boolean storesConversations() {
        return false;
    }

    /**
     * Returns {@code CHAT} if the provider may have OpenAI's routes for files and batches, {@code MESSAGES} if it may have
     * Anthropic's, and otherwise null.
     */
    default @Nullable Dialect fileDialect() {
        return null;
    }

    /** Returns whether the provider is known to have those routes. */
    default boolean storesFiles() {
        return fileDialect() != null;
    }

    /**
     * Returns the URL of a stored object, given its path below {@code /v1}. An adapter that speaks Responses or has a
     * {@link #fileDialect} must override this method.
     */
    default String objectUrl(ProviderAddress address, String path) {
        throw new UnsupportedOperationException("This provider has no stored objects");
    }

    /** Returns the header that carries a key to one of the provider's APIs, with its name in lower case. */
    default Map.Entry<String, String> authHeader(String key, ProviderApi api) {
        return Map.entry("authorization", "Bearer " + key);
    }

    /** Returns the service whose credentials the provider takes in place of a key, or null if it takes only keys. */
    default @Nullable IdentityService identityService() {
        return null;
    }

    /** Returns the headers to send unless the caller or the configuration sets them, with their names in lower case. */
    default Map<String, String> defaultHeaders() {
        return Map.of();
    }

    /** Returns the provider's usual cache prices, which apply when a model's price leaves them out. */
    CacheRatios cacheRatios();

    /**
     * Returns the rules for wording that is reliable only when it comes from this provider. The first that matches
     * decides. Wording that a proxy may relay belongs in the rules that all providers share.
     */
    default List<ErrorRule> errorRules() {
        return List.of();
    }
}
