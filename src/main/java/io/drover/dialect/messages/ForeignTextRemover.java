package io.drover.dialect.messages;

import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Removes what Anthropic would refuse from the text of an assistant turn that another model wrote. */
final class ForeignTextRemover {
    private static final String OWN_CALL_ID_PREFIX = "toolu_";

    private ForeignTextRemover() {}

    static void removeFrom(ArrayNode blocks) {
        List<ObjectNode> texts = JsonTrees.objectsIn(blocks).stream()
                .filter(ForeignTextRemover::isText)
                .toList();
        texts.forEach(ForeignTextRemover::removeTranslatedCitations);
        // Qwen and GLM put blank lines before their calls. Anthropic takes back the blank text of its own turns.
        boolean hasOwnCall =
                blocks.valueStream().anyMatch(block -> Json.text(block, "id").startsWith(OWN_CALL_ID_PREFIX));
        if (!hasOwnCall
                && texts.stream().allMatch(text -> Json.text(text, "text").isBlank())) {
            blocks.removeIf(ForeignTextRemover::isText);
        }
    }

    private static void removeTranslatedCitations(ObjectNode text) {
        if (text.path("citations")
                .valueStream()
                .anyMatch(citation -> ReasoningEnvelope.isWrapped(Json.text(citation, "encrypted_index")))) {
            text.remove("citations");
        }
    }

    private static boolean isText(JsonNode block) {
        return Json.text(block, "type").equals("text");
    }
}
