package io.drover.provider;

import io.drover.common.ChatVariant;
import io.drover.pricing.CacheRatios;
import io.drover.provider.anthropic.AnthropicAdapter;
import io.drover.provider.azure.AzureAnthropicAdapter;
import io.drover.provider.azure.AzureOpenAiAdapter;
import io.drover.provider.bedrock.BedrockAdapter;
import io.drover.provider.compatible.ChatCompatibleAdapter;
import io.drover.provider.gemini.GeminiAdapter;
import io.drover.provider.openai.OpenAiAdapter;
import io.drover.provider.spi.ProviderAdapter;
import io.drover.provider.vertex.VertexAdapter;
import java.util.Locale;

/**
 * The registry of provider types, which gives each value of the setting {@code type} its adapter. A constant's name is
 * its spelling in the configuration and in {@code catalog.json}, where each type needs an entry under {@code accepts}.
 */
public enum ProviderType {
    OPENAI(new OpenAiAdapter()),
    OPENAI_COMPATIBLE(ChatCompatibleAdapter.generic()),
    DEEPSEEK(ChatCompatibleAdapter.hosted(
            "https://api.deepseek.com",
            "DEEPSEEK_API_KEY",
            ChatCompatibleAdapter.CHAT_ONLY,
            ChatVariant.DEEPSEEK,
            CacheRatios.of("0.02", "1", "1"))),
    AZURE_OPENAI(new AzureOpenAiAdapter()),
    ANTHROPIC(new AnthropicAdapter()),
    GEMINI(new GeminiAdapter()),
    AZURE_ANTHROPIC(new AzureAnthropicAdapter()),
    BEDROCK(new BedrockAdapter()),
    VERTEX(new VertexAdapter()),
    GROQ(ChatCompatibleAdapter.at("https://api.groq.com/openai/v1")),
    MISTRAL(ChatCompatibleAdapter.at("https://api.mistral.ai/v1")),
    XAI(ChatCompatibleAdapter.at("https://api.x.ai/v1")),
    TOGETHER(ChatCompatibleAdapter.at("https://api.together.ai/v1")),
    FIREWORKS(ChatCompatibleAdapter.at("https://api.fireworks.ai/inference/v1")),
    OPENROUTER(ChatCompatibleAdapter.at("https://openrouter.ai/api/v1")),
    CEREBRAS(ChatCompatibleAdapter.at("https://api.cerebras.ai/v1")),
    MOONSHOT(ChatCompatibleAdapter.at("https://api.moonshot.ai/v1")),
    ZAI(ChatCompatibleAdapter.at("https://api.z.ai/api/paas/v4")),
    QWEN(ChatCompatibleAdapter.at("https://dashscope-intl.aliyuncs.com/compatible-mode/v1")),
    MINIMAX(ChatCompatibleAdapter.at("https://api.minimax.io/v1")),
    NVIDIA(ChatCompatibleAdapter.at("https://integrate.api.nvidia.com/v1")),
    HUGGINGFACE(ChatCompatibleAdapter.at("https://router.huggingface.co/v1")),
    COHERE(ChatCompatibleAdapter.at("https://api.cohere.ai/compatibility/v1")),
    OLLAMA(ChatCompatibleAdapter.at("http://localhost:11434/v1")),
    VLLM(ChatCompatibleAdapter.at("http://localhost:8000/v1")),
    LMSTUDIO(ChatCompatibleAdapter.at("http://localhost:1234/v1")),
    LLAMACPP(ChatCompatibleAdapter.at("http://localhost:8080/v1"));

    @SuppressWarnings("ImmutableEnumChecker") // The contract of ProviderAdapter requires an adapter to be immutable.
    private final ProviderAdapter adapter;

    ProviderType(ProviderAdapter adapter) {
        this.adapter = adapter;
    }

    public ProviderAdapter adapter() {
        return adapter;
    }

    /** Returns the type's name as the configuration spells it, such as {@code azure-openai}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
