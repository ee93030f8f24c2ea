package io.drover.provider.compatible;

import io.drover.common.ChatHabit;
import io.drover.common.ChatHabits;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.dialect.media.RerankFormat;
import io.drover.pricing.CacheRatios;
import io.drover.provider.compatible.ChatCompatibleAdapter.MovedRoute;
import io.drover.provider.spi.ErrorRule;
import io.drover.provider.spi.KeyVariable;
import io.drover.provider.spi.ProviderAdapter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the facts about one server. Without any, it describes a server that has only Chat. */
final class CompatibleServerBuilder {
    private final @Nullable String baseUrl;
    private final List<KeyVariable> keyVariables = new ArrayList<>();
    private final Set<ProviderApi> apis = EnumSet.of(ProviderApi.CHAT);
    private final Set<ProviderApi> defaultApis = EnumSet.of(ProviderApi.CHAT);
    private final List<ErrorRule> errorRules = new ArrayList<>();
    private MovedRoute rerank = new MovedRoute(Pattern.compile("$"), "/rerank");
    private RerankFormat rerankFormat = RerankFormat.COMMON;
    private final Set<Operation> operations = EnumSet.of(Operation.GENERATE);
    private boolean storesResponses;
    private MovedRoute messages = new MovedRoute(Pattern.compile("$"), "/messages");
    private ChatHabits chatHabits = ChatHabits.NONE;
    private CacheRatios cacheRatios = CacheRatios.of("1", "1", "1");

    CompatibleServerBuilder(@Nullable String baseUrl) {
        this.baseUrl = baseUrl;
    }

    CompatibleServerBuilder key(KeyVariable variable) {
        keyVariables.add(variable);
        return this;
    }

    CompatibleServerBuilder embeddings() {
        return offers(Operation.EMBED, Operation.EMBED_BATCH);
    }

    /** Adds operations that the server has at OpenAI's paths. */
    CompatibleServerBuilder offers(Operation... added) {
        operations.addAll(List.of(added));
        return this;
    }

    /** Marks a server that has other routes of OpenAI's, but not the one for Chat. */
    CompatibleServerBuilder withoutChat() {
        operations.remove(Operation.GENERATE);
        return this;
    }

    CompatibleServerBuilder reranks(RerankFormat format) {
        rerankFormat = format;
        return offers(Operation.RERANK);
    }

    /** Moves the rerank route from beside the Chat route to {@code path}, which replaces the base URL's ending. */
    CompatibleServerBuilder rerankAt(String endingRegex, String path) {
        rerank = new MovedRoute(Pattern.compile(endingRegex + "$"), path);
        return this;
    }

    CompatibleServerBuilder storesResponses() {
        storesResponses = true;
        return this;
    }

    /** Adds APIs that serve the callers of their own dialect. */
    CompatibleServerBuilder speaks(ProviderApi... added) {
        defaultApis.addAll(List.of(added));
        return onRequest(added);
    }

    /** Adds APIs that only some models or versions have, so that a deployment must name them. */
    CompatibleServerBuilder onRequest(ProviderApi... added) {
        apis.addAll(List.of(added));
        return this;
    }

    /** Moves the Messages route from beside the Chat route to {@code path}, which replaces the base URL's ending. */
    CompatibleServerBuilder messagesAt(String endingRegex, String path) {
        messages = new MovedRoute(Pattern.compile(endingRegex + "$"), path);
        return this;
    }

    CompatibleServerBuilder habits(ChatHabit... habits) {
        chatHabits = chatHabits.and(ChatHabits.of(habits));
        return this;
    }

    CompatibleServerBuilder refuses(String... fields) {
        chatHabits = chatHabits.refusing(fields);
        return this;
    }

    /** Gives the meaning of error codes that mean something else, or nothing, at other servers. */
    CompatibleServerBuilder errorCodes(FailureKind kind, String... codes) {
        Pattern pattern = Pattern.compile("\\b(" + String.join("|", codes) + ")\\b");
        errorRules.add(new ErrorRule(kind, error -> error.hasCode(pattern)));
        return this;
    }

    /** Gives the meaning of errors whose message begins in a way that is certain only at this server. */
    CompatibleServerBuilder errorWording(FailureKind kind, String regex) {
        Pattern pattern = Pattern.compile(regex);
        errorRules.add(new ErrorRule(kind, error -> error.beginsWith(pattern)));
        return this;
    }

    CompatibleServerBuilder cacheReadRatio(String ratio) {
        cacheRatios = CacheRatios.of(ratio, "1", "1");
        return this;
    }

    ProviderAdapter build() {
        return new ChatCompatibleAdapter(
                baseUrl,
                List.copyOf(keyVariables),
                Set.copyOf(operations),
                storesResponses,
                Set.copyOf(apis),
                Set.copyOf(defaultApis),
                messages,
                rerank,
                rerankFormat,
                chatHabits,
                List.copyOf(errorRules),
                cacheRatios);
    }
}
