package io.drover.provider.compatible;

import io.drover.common.ChatHabit;
import io.drover.common.ChatHabits;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.pricing.CacheRatios;
import io.drover.provider.anthropic.AnthropicAdapter;
import io.drover.provider.openai.OpenAiPaths;
import io.drover.provider.spi.KeyVariable;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderError;
import io.drover.provider.spi.ProviderRoute;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The adapter for any server that imitates OpenAI's Chat Completions API. Such servers differ only in the values that
 * its builder takes, which {@link CompatibleServers} lists.
 */
public final class ChatCompatibleAdapter implements ProviderAdapter {
    /** Where a server has its Messages route: {@code path} takes the place of the base URL's {@code ending}. */
    private record MessagesRoute(Pattern ending, String path) {}

    private record ErrorRule(FailureKind kind, Predicate<ProviderError> matches) {}

    private final @Nullable String baseUrl;
    private final @Nullable Pattern hosts;
    private final List<KeyVariable> keyVariables;
    private final boolean hasEmbeddings;
    private final Set<ProviderApi> apis;
    private final Set<ProviderApi> defaultApis;
    private final MessagesRoute messages;
    private final ChatHabits chatHabits;
    private final List<ErrorRule> errorRules;
    private final CacheRatios cacheRatios;

    private ChatCompatibleAdapter(Builder row) {
        this.baseUrl = row.baseUrl;
        this.hosts =
                row.hosts.isEmpty() ? null : Pattern.compile(String.join("|", row.hosts), Pattern.CASE_INSENSITIVE);
        this.keyVariables = List.copyOf(row.keyVariables);
        this.hasEmbeddings = row.hasEmbeddings;
        this.apis = Set.copyOf(row.apis);
        this.defaultApis = Set.copyOf(row.defaultApis);
        this.messages = row.messages;
        this.chatHabits = row.chatHabits;
        this.errorRules = List.copyOf(row.errorRules);
        this.cacheRatios = row.cacheRatios;
    }

    @Override
    public @Nullable String defaultBaseUrl(String region) {
        return baseUrl;
    }

    @Override
    public boolean servesChatAt(String host) {
        return hosts != null && hosts.matcher(host).matches();
    }

    @Override
    public List<KeyVariable> keyVariables() {
        return keyVariables;
    }

    /** A server that people run themselves may take no key. */
    @Override
    public boolean requiresKey() {
        return baseUrl != null && baseUrl.startsWith("https:");
    }

    @Override
    public boolean offers(Operation operation) {
        return operation == Operation.GENERATE || (hasEmbeddings && operation.isEmbedding());
    }

    @Override
    public Set<ProviderApi> apis() {
        return apis;
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        if (callerDialect == Dialect.RESPONSES && defaultApis.contains(ProviderApi.RESPONSES)) {
            return ProviderApi.RESPONSES;
        }
        // Below a base URL of another form, such as a proxy's, only the route for Chat is certain.
        boolean speaksMessages = callerDialect == Dialect.MESSAGES
                && defaultApis.contains(ProviderApi.MESSAGES)
                && messages.ending().matcher(address.baseUrl()).find();
        return speaksMessages ? ProviderApi.MESSAGES : ProviderApi.CHAT;
    }

    @Override
    public ChatHabits chatHabits() {
        return chatHabits;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        return route.api() == ProviderApi.MESSAGES
                ? messages.ending().matcher(address.baseUrl()).replaceFirst("") + messages.path()
                : address.baseUrl() + OpenAiPaths.of(route);
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return address.baseUrl() + OpenAiPaths.MODELS;
    }

    @Override
    public String cancelUrl(ProviderAddress address, String responseId) {
        return address.baseUrl() + OpenAiPaths.cancel(responseId);
    }

    @Override
    public Map.Entry<String, String> authHeader(String key) {
        return Map.entry("authorization", "Bearer " + key);
    }

    @Override
    public Map<String, String> defaultHeaders() {
        return apis.contains(ProviderApi.MESSAGES) ? AnthropicAdapter.DEFAULT_HEADERS : Map.of();
    }

    @Override
    public CacheRatios cacheRatios() {
        return cacheRatios;
    }

    @Override
    public @Nullable FailureKind classifyOwnError(ProviderError error) {
        return errorRules.stream()
                .filter(rule -> rule.matches().test(error))
                .map(ErrorRule::kind)
                .findFirst()
                .orElse(null);
    }

    /** Collects the facts about one server. Without any, it describes a server that has only Chat. */
    static final class Builder {
        private final @Nullable String baseUrl;
        private final List<String> hosts = new ArrayList<>();
        private final List<KeyVariable> keyVariables = new ArrayList<>();
        private final Set<ProviderApi> apis = EnumSet.of(ProviderApi.CHAT);
        private final Set<ProviderApi> defaultApis = EnumSet.of(ProviderApi.CHAT);
        private final List<ErrorRule> errorRules = new ArrayList<>();
        private boolean hasEmbeddings;
        private MessagesRoute messages = new MessagesRoute(Pattern.compile("$"), "/messages");
        private ChatHabits chatHabits = ChatHabits.NONE;
        private CacheRatios cacheRatios = CacheRatios.of("1", "1", "1");

        Builder(@Nullable String baseUrl) {
            this.baseUrl = baseUrl;
        }

        /** Adds a regular expression for hosts by which an {@code openai-compatible} provider is known as this server. */
        Builder hosts(String regex) {
            hosts.add(regex);
            return this;
        }

        Builder key(KeyVariable variable) {
            keyVariables.add(variable);
            return this;
        }

        Builder embeddings() {
            hasEmbeddings = true;
            return this;
        }

        /** Adds APIs that serve the callers of their own dialect. */
        Builder speaks(ProviderApi... added) {
            defaultApis.addAll(List.of(added));
            return onRequest(added);
        }

        /** Adds APIs that only some models or versions have, so that a deployment must name them. */
        Builder onRequest(ProviderApi... added) {
            apis.addAll(List.of(added));
            return this;
        }

        /** Moves the Messages route from beside the Chat route to {@code path}, which replaces the base URL's ending. */
        Builder messagesAt(String endingRegex, String path) {
            messages = new MessagesRoute(Pattern.compile(endingRegex + "$"), path);
            return this;
        }

        Builder habits(ChatHabit... habits) {
            chatHabits = chatHabits.and(ChatHabits.of(habits));
            return this;
        }

        Builder refuses(String... fields) {
            chatHabits = chatHabits.refusing(fields);
            return this;
        }

        /** Gives the meaning of error codes that mean something else, or nothing, at other servers. */
        Builder errorCodes(FailureKind kind, String... codes) {
            Pattern pattern = Pattern.compile("\\b(" + String.join("|", codes) + ")\\b");
            errorRules.add(new ErrorRule(kind, error -> error.hasCode(pattern)));
            return this;
        }

        /** Gives the meaning of errors whose message begins in a way that is certain only at this server. */
        Builder errorWording(FailureKind kind, String regex) {
            Pattern pattern = Pattern.compile(regex);
            errorRules.add(new ErrorRule(kind, error -> error.beginsWith(pattern)));
            return this;
        }

        Builder cacheReadRatio(String ratio) {
            cacheRatios = CacheRatios.of(ratio, "1", "1");
            return this;
        }

        ProviderAdapter build() {
            return new ChatCompatibleAdapter(this);
        }
    }
}
