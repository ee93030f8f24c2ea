package io.drover.routing;

import io.drover.common.Operation;
import io.drover.common.PromptExcerpt;
import io.drover.conversation.Modality;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Everything that {@link RoutePlanner} needs to know about a call.
 *
 * @param outputCap zero if the caller set no cap
 * @param session the session id, which keeps a conversation on the target that has its prompt cached
 * @param continuedId the id of the state at a provider that the call continues
 * @param caller separates one key's sessions from another's
 * @param allowsModel tests whether the client key may use a model
 * @param allowsProvider tests whether the client key may use a provider
 * @param budgetOwner the key or team whose budget applies, worded as the subject of a sentence, or null if no budget
 *     applies
 * @param excerpt is evaluated only if the task has to be determined
 */
public record RoutingRequest(
        String model,
        Operation operation,
        boolean stream,
        long inputTokens,
        long outputCap,
        Set<Modality> modalities,
        boolean hasTools,
        boolean allowsFallbacks,
        @Nullable String session,
        @Nullable String continuedId,
        String caller,
        Predicate<String> allowsModel,
        Predicate<String> allowsProvider,
        @Nullable String budgetOwner,
        RoutingHints hints,
        Supplier<PromptExcerpt> excerpt) {

    /** Returns whether the model must have a price. A model without one would escape the budget. */
    boolean needsPrice() {
        return budgetOwner != null;
    }
}
