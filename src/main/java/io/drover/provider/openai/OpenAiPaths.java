package io.drover.provider.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.provider.spi.ProviderRoute;
import org.springframework.web.util.UriUtils;

/** The paths of OpenAI's API below a base URL. Azure and the compatible servers use the same paths. */
public final class OpenAiPaths {
    public static final String MODELS = "/models";

    private OpenAiPaths() {}

    /** Returns the path for an operation in Chat or Responses. */
    public static String of(ProviderRoute route) {
        Operation operation = route.operation();
        if (route.api() == ProviderApi.RESPONSES) {
            return switch (operation) {
                case COUNT_TOKENS -> "/responses/input_tokens";
                case COMPACT -> "/responses/compact";
                default -> "/responses";
            };
        }
        return operation.isEmbedding() ? "/embeddings" : "/chat/completions";
    }

    /** Returns the path that cancels a background response. */
    public static String cancel(String responseId) {
        return "/responses/" + UriUtils.encode(responseId, UTF_8) + "/cancel";
    }
}
