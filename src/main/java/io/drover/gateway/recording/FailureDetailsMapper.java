package io.drover.gateway.recording;

import static java.util.Objects.requireNonNull;

import io.drover.access.RetiredKey;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.StorableText;
import io.drover.ledger.SkippedTarget;
import java.util.List;

/** Takes from a call what the ledger keeps of why it failed or went elsewhere. */
final class FailureDetailsMapper {

    private FailureDetailsMapper() {}

    /** A provider's words are kept with its attempt. Those of a bad request are not kept, because they quote it. */
    static String errorMessageOf(Call call) {
        RetiredKey retired = call.caller().retiredKey();
        if (retired != null) {
            return retired.reason();
        }
        CallFailure failure = call.response().failure();
        if (failure == null || failure.kind() == FailureKind.BAD_REQUEST) {
            return "";
        }
        boolean inProvidersWords = call.attempts()
                .decisive(failure)
                .map(Attempt::outcome)
                .filter(outcome -> !outcome.providerReply().message().isEmpty())
                .isPresent();
        return inProvidersWords ? "" : storedMessage(call, failure.getMessage());
    }

    /** A fallback that the call could not have used is of no interest if the model that was asked for answered. */
    static List<SkippedTarget> skippedOf(Call call) {
        Attempt winner = call.attempts().winner();
        return call.attempts()
                .skips()
                .list(
                        model -> winner == null
                                || model.equals(askedModelName(call))
                                || !winner.target().model().name().equals(askedModelName(call)),
                        message -> storedMessage(call, message));
    }

    private static String askedModelName(Call call) {
        return requireNonNull(call.plan()).model().name();
    }

    private static String storedMessage(Call call, String message) {
        return call.snapshot().settings().keepProviderMessages() ? StorableText.of(message) : "";
    }
}
