package io.drover.ledger;

/**
 * What a provider said in answer to one attempt, apart from the content. A text that it did not give is an empty string.
 *
 * @param status the HTTP status, or zero if none arrived
 * @param finishReason the provider's own word for why the reply ended
 * @param message the beginning of the provider's error. It may quote a prompt, so it must never be logged.
 */
public record ProviderReply(int status, String requestId, String finishReason, String message) {
    public static final ProviderReply NONE = new ProviderReply(0, "", "", "");

    @Override
    public String toString() {
        return "ProviderReply[" + status + ", " + requestId + ", " + finishReason + "]";
    }
}
