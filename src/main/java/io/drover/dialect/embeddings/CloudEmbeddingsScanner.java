package io.drover.dialect.embeddings;

import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.JsonCursor;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Scans an embeddings reply in a cloud's own format for its tokens. Its vectors are checked when it is translated. */
public final class CloudEmbeddingsScanner extends ReplyScanner {

    /** For some of Bedrock's models, only this header has the count. */
    private static final String TOKENS_HEADER = "x-amzn-bedrock-input-token-count";

    private final EmbeddingsFormat format;
    private long headerTokens;
    private long bodyTokens;

    public CloudEmbeddingsScanner(EmbeddingsFormat format) {
        this.format = format;
    }

    @Override
    public void onHeaders(Function<String, @Nullable String> headers) {
        String count = headers.apply(TOKENS_HEADER);
        headerTokens = count != null && count.matches("\\d{1,9}") ? Long.parseLong(count) : 0;
    }

    @Override
    public Optional<Usage> reportedUsage() {
        return Optional.of(usage()).filter(usage -> usage.input() > 0);
    }

    @Override
    protected StreamEventKind read(JsonCursor json) {
        json.forEachAt(format.tokensPath(), () -> bodyTokens += json.asCount());
        markAnswered();
        return StreamEventKind.TERMINAL;
    }

    @Override
    protected Usage usage() {
        return Usage.of(Math.max(headerTokens, bodyTokens), 0);
    }
}
