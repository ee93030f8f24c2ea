package io.drover.config;

import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.pricing.Price;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Warns of models that lack a price, because a key with a budget cannot call them. */
final class MissingPriceWarnings {
    private MissingPriceWarnings() {}

    static List<String> of(Settings settings, List<Model> models) {
        // Without budgets it is usual to leave a local model unpriced.
        boolean hasBudgets = settings.keys().stream().anyMatch(key -> key.budget() != null)
                || settings.teams().stream().anyMatch(team -> team.budget() != null);
        List<String> warnings = new ArrayList<>();
        for (Model model : models) {
            for (Deployment deployment : model.deployments()) {
                String subject = "The model %s at %s"
                        .formatted(model.name(), deployment.provider().name());
                Price price = deployment.metadata().price();
                if (price == null && hasBudgets) {
                    warnings.add(subject + " has no price, so a key with a budget cannot call it."
                            + " Give it a price with input and output, which may be 0.");
                } else if (price != null && price.standard().output() == null && !isEmbeddingModel(model, deployment)) {
                    warnings.add(subject + " has a price with no output, so a key with a budget can only call it"
                            + " for embeddings. Add price.output, unless it is an embedding model.");
                }
            }
        }
        return warnings.stream().distinct().toList();
    }

    /** The catalog does not know every embedding model, but most say what they are in their name. */
    private static boolean isEmbeddingModel(Model model, Deployment deployment) {
        return deployment.metadata().embedding()
                || (model.name() + " " + deployment.upstreamModel())
                        .toLowerCase(Locale.ROOT)
                        .contains("embed");
    }
}
