package io.drover.routing;

import io.drover.common.Operation;
import io.drover.common.PromptExcerpt;
import io.drover.conversation.Modality;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the planner is told of a call.
 *
 * @param outputCap zero if the caller set none
 * @param session keeps a conversation where its prompt cache is
 * @param continuedId the id of state that is stored at a provider
 * @param caller tells one key's sessions from another's
 * @param allowsModel the client key's bound on models
 * @param allowsProvider and on providers
 * @param budgetOwner the key or team whose budget applies, as the subject of a sentence; absent if none does
 * @param excerpt is asked for only where the task must be known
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

    /** A model with no price would escape a budget. */
    boolean needsPrice() {
        return budgetOwner != null;
    }
}
