package io.drover.gateway.call;

import io.drover.common.CallFailure;
import io.drover.ledger.ProviderReply;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes from an attempt what the ledger keeps of the provider's answer. */
final class ProviderReplyMapper {
    private static final Pattern SECRET_HEADER = Pattern.compile("auth|key|token|secret");

    /** A shorter word, such as "Bearer", is no secret, and may well be part of the message. */
    private static final int MIN_SECRET_LENGTH = 8;

    private ProviderReplyMapper() {}

    static ProviderReply of(Attempt attempt, @Nullable CallFailure failure) {
        AttemptProgress progress = attempt.progress();
        if (progress.status() == 0) {
            return ProviderReply.NONE;
        }

        String message = failure != null
                        && progress.hasProviderError()
                        && attempt.call().snapshot().settings().keepProviderMessages()
                ? StorableText.of(withoutSecrets(failure.getMessage(), attempt.providerHeaders())
                        .replace('\n', ' '))
                : "";
        return new ProviderReply(
                progress.status(),
                StorableText.of(progress.requestId()),
                StorableText.of(progress.scanner().finishReason()),
                message);
    }

    /** The provider's keys are already gone from a failure. An error may also quote a token or a configured header. */
    private static String withoutSecrets(String message, Map<String, String> sentHeaders) {
        String cleaned = message;
        for (Map.Entry<String, String> header : sentHeaders.entrySet()) {
            String secret = header.getValue().substring(header.getValue().lastIndexOf(' ') + 1);
            if (secret.length() >= MIN_SECRET_LENGTH
                    && SECRET_HEADER.matcher(header.getKey()).find()) {
                cleaned = cleaned.replace(secret, "[hidden]");
            }
        }
        return cleaned;
    }
}
