package io.drover.guard;

import io.drover.common.FailureKind;
import io.drover.config.Guardrail;
import io.drover.config.Guardrail.Action;
import io.drover.config.Guardrail.Stage;
import io.drover.ledger.GuardrailMatch;
import java.util.Map;
import java.util.function.Consumer;

/** Reports what guardrails match, and ends the call if the guardrail blocks. */
record MatchReporter(Consumer<GuardrailMatch> listener) {

    /**
     * @param countsByKind how often each kind was matched; nothing is done if this is empty
     * @throws CallFailure if the guardrail blocks. Its message never has the text.
     */
    void report(Guardrail guardrail, Stage stage, Map<String, Integer> countsByKind) {
        countsByKind.forEach(
                (kind, count) -> record(guardrail, stage, kind, Guardrail.labelOf(guardrail.action()), count));
        if (guardrail.action() == Action.BLOCK && !countsByKind.isEmpty()) {
            throw FailureKind.GUARDRAIL_BLOCKED.because("The guardrail %s blocked this %s (%s)."
                    .formatted(guardrail.name(), Guardrail.labelOf(stage), String.join(", ", countsByKind.keySet())));
        }
    }

    void record(Guardrail guardrail, Stage stage, String kind, String action, int count) {
        listener.accept(new GuardrailMatch(guardrail.name(), Guardrail.labelOf(stage), kind, action, count));
    }
}
