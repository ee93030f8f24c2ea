package io.drover.model;

import io.drover.common.Operation;
import io.drover.conversation.Modality;
import io.drover.pricing.Price;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a model, from the catalog or the configuration.
 *
 * @param modalities the inputs that it is known to take
 * @param modalitiesComplete whether it is known to take no others
 */
public record ModelMetadata(
        @Nullable Price price,
        @Nullable Integer contextWindow,
        @Nullable Integer maxOutputTokens,
        Set<Modality> modalities,
        boolean modalitiesComplete,
        boolean embedding,
        boolean refusesTools) {

    public static final ModelMetadata UNKNOWN =
            new ModelMetadata(null, null, null, Set.of(Modality.TEXT), false, false, false);

    public boolean isPricedFor(Operation operation) {
        return price != null && (operation.isEmbedding() || price.standard().output() != null);
    }

    /** Whether every rate that it has is zero. */
    public boolean isFree() {
        return price != null && price.isZero();
    }

    public boolean refuses(Modality modality) {
        return modalitiesComplete && modality != Modality.TEXT && !modalities.contains(modality);
    }
}
