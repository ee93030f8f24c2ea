package io.drover.conversation;

/**
 * The token counts of a reply. The counts do not overlap, so each token is priced once: {@code input} excludes tokens
 * that were read from or written to a cache. Reasoning tokens are part of {@code output}.
 *
 * @param cacheWrite tokens written to the cache with the provider's default lifetime
 * @param cacheWriteLong tokens written to the cache with the longer, more expensive lifetime
 */
public record Usage(long input, long output, long cacheRead, long cacheWrite, long cacheWriteLong) {

    public static final Usage NONE = new Usage(0, 0, 0, 0, 0);

    /** The approximate number of bytes of English text or code in one token, for every provider's tokenizer. */
    public static final int BYTES_PER_TOKEN = 4;

    /** Raises negative counts to zero, so that a provider whose parts exceed its own total cannot cause a refund. */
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

    /**
     * Returns the tokens that count against a per-minute limit. Cache reads are left out, as providers leave them out.
     */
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
