package io.drover.routing;

import io.drover.conversation.Modality;
import io.drover.conversation.Operation;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the planner is told of a call.
 *
 * @param session keeps a conversation where its prompt cache is
 * @param continues the id of state that is stored at a provider
 * @param allowsModel the client key's bound on models
 * @param allowsProvider and on providers
 * @param needsPrice whether a budget applies, which a model with no price would escape
 */
public record Demand(
        String model,
        Operation operation,
        boolean stream,
        long inputTokens,
        Set<Modality> modalities,
        boolean fallbacks,
        @Nullable String session,
        @Nullable String continues,
        Predicate<String> allowsModel,
        Predicate<String> allowsProvider,
        boolean needsPrice) {}
