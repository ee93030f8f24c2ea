package io.drover.dialect.codec;

import io.drover.conversation.Part;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Carries what a hosted tool did in an earlier turn to a provider that does not have the tool. */
public final class HostedToolSteps {
    private HostedToolSteps() {}

    /** Returns the step as text that any model can read, without the state that only its own provider can. */
    public static Part asText(RequestFieldReader step) {
        JsonNode whole = step.takeAll();
        for (String state : List.of("encrypted_content", "thoughtSignature", "thought_signature")) {
            whole.findParents(state).forEach(parent -> ((ObjectNode) parent).remove(state));
        }
        return new Part.Text(whole.toString());
    }
}
