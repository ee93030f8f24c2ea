package io.drover.provider.openai;

import io.drover.common.ChatHabit;
import io.drover.common.ChatHabits;
import io.drover.common.Dialect;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.pricing.CacheRatios;
import io.drover.provider.spi.KeyVariable;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.spi.ProviderAddress;
import io.drover.provider.spi.ProviderRoute;
import java.util.List;
import java.util.Set;

/** The adapter for OpenAI, which speaks both Responses and Chat. */
public final class OpenAiAdapter implements ProviderAdapter {
    private static final CacheRatios CACHE_RATIOS = CacheRatios.of("0.1", "1.25", "2");
    private static final ChatHabits CHAT_HABITS = ChatHabits.of(
                    ChatHabit.OPENAI_FIELDS,
                    ChatHabit.COMPLETION_CAP,
                    ChatHabit.OPENAI_VALIDATION,
                    ChatHabit.OBJECT_FORMATS_ONLY,
                    ChatHabit.NO_REASONING_CONTENT)
            .refusing("thinking", "top_k");

    @Override
    public String defaultBaseUrl(String region) {
        return "https://api.openai.com/v1";
    }

    @Override
    public List<KeyVariable> keyVariables() {
        return List.of(KeyVariable.primary("OPENAI_API_KEY"));
    }

    @Override
    public boolean offers(Operation operation) {
        return operation != Operation.RERANK;
    }

    @Override
    public boolean compactsResponses() {
        return true;
    }

    @Override
    public Set<ProviderApi> apis() {
        return Set.of(ProviderApi.CHAT, ProviderApi.RESPONSES);
    }

    @Override
    public ProviderApi apiFor(ProviderAddress address, String model, Dialect callerDialect, Operation operation) {
        return callerDialect == Dialect.CHAT || !operation.isConversational()
                ? ProviderApi.CHAT
                : ProviderApi.RESPONSES;
    }

    @Override
    public ChatHabits chatHabits() {
        return CHAT_HABITS;
    }

    @Override
    public String url(ProviderAddress address, ProviderRoute route) {
        return address.baseUrl() + OpenAiPaths.of(route);
    }

    @Override
    public String modelsUrl(ProviderAddress address) {
        return address.baseUrl() + OpenAiPaths.MODELS;
    }

    @Override
    public boolean storesResponses() {
        return true;
    }

    @Override
    public boolean storesConversations() {
        return true;
    }

    @Override
    public Dialect fileDialect() {
        return Dialect.CHAT;
    }

    @Override
    public String objectUrl(ProviderAddress address, String path) {
        return address.baseUrl() + path;
    }

    @Override
    public CacheRatios cacheRatios() {
        return CACHE_RATIOS;
    }
}
