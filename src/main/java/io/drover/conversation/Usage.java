package io.drover.conversation;

/**
 * Token counts. They are disjoint, so that each token is priced once: {@code input} holds nothing that was read from
 * or written to a cache. Reasoning is part of {@code output}.
 *
 * @param cacheWrite written with the provider's default lifetime
 * @param cacheWriteLong written with its longer, dearer one
 */
public record Usage(long input, long output, long cacheRead, long cacheWrite, long cacheWriteLong) {

    public static final Usage NONE = new Usage(0, 0, 0, 0, 0);

    /** Bytes of English text or code for each token, roughly, in every provider's tokenizer. */
    public static final int BYTES_PER_TOKEN = 4;

    /** A provider whose parts exceed its own total must not earn anyone a refund. */
    public Usage {
        input = Math.max(0, input);
        output = Math.max(0, output);
        cacheRead = Math.max(0, cacheRead);
        cacheWrite = Math.max(0, cacheWrite);
        cacheWriteLong = Math.max(0, cacheWriteLong);
    }

    public static Usage of(long input, long output) {
        return new Usage(input, output, 0, 0, 0);
    }

    public static long estimateTokens(long textBytes) {
        return (textBytes + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN;
    }

    public long totalInput() {
        return input + cacheRead + totalCacheWrites();
    }

    public long totalCacheWrites() {
        return cacheWrite + cacheWriteLong;
    }

    /** What counts against a limit on tokens per minute. Providers leave cache reads out of theirs. */
    public long rateLimitedTokens() {
        return input + totalCacheWrites() + output;
    }

    public Usage withOutput(long tokens) {
        return new Usage(input, tokens, cacheRead, cacheWrite, cacheWriteLong);
    }

    public Usage plus(Usage other) {
        return new Usage(
                input + other.input,
                output + other.output,
                cacheRead + other.cacheRead,
                cacheWrite + other.cacheWrite,
                cacheWriteLong + other.cacheWriteLong);
    }
}
