package io.drover.dialect.translation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.Dialect;
import io.drover.conversation.Conversation;
import io.drover.conversation.Part;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.JsonNode;

/** Tests that any conversation is written in a form that Converse takes. */
class ConversePropertiesTest {
    @Property(seed = "1", tries = 300)
    void turnsAlternateAndEachCallIsAnsweredInTheNext(
            @ForAll("conversations") Conversation conversation,
            @ForAll("models") String model,
            @ForAll boolean keepsTools) {
        TargetProfile profile = DialectPair.targetProfile(model, false);
        Conversation given = new Conversation(
                TurnNormalizer.normalize(conversation.turns(), profile),
                keepsTools ? conversation.tools() : List.of(),
                conversation.toolChoice(),
                conversation.format(),
                conversation.reasoning(),
                conversation.tuningParameters());

        JsonNode request = Protocols.of(Dialect.CONVERSE).codec().writeRequest(given, profile);

        List<String> calls = List.of();
        JsonNode messages = request.path("messages");
        assertThat(messages).isNotEmpty();
        for (int i = 0; i < messages.size(); i++) {
            JsonNode blocks = messages.get(i).path("content");
            assertThat(Json.text(messages.get(i), "role")).isEqualTo(i % 2 == 0 ? "user" : "assistant");
            assertThat(blocks)
                    .isNotEmpty()
                    .noneMatch(block ->
                            block.has("text") && Json.text(block, "text").isBlank());
            assertThat(idsOf("toolResult", blocks)).isEqualTo(calls);
            calls = idsOf("toolUse", blocks);
            assertThat(calls.isEmpty() || request.has("toolConfig")).isTrue();
        }
    }

    @Provide
    Arbitrary<Conversation> conversations() {
        return ConversationArbitraries.conversations()
                .filter(conversation -> conversation.turns().stream().noneMatch(turn -> hasLinkedMedia(turn.parts())));
    }

    @Provide
    Arbitrary<String> models() {
        return Arbitraries.of(
                "anthropic.claude-sonnet-4-6", "amazon.nova-2-lite-v1:0", "mistral.pixtral-large", "unknown");
    }

    private static boolean hasLinkedMedia(List<Part> parts) {
        return parts.stream()
                .anyMatch(part ->
                        (part instanceof Part.Media media && !media.url().isEmpty())
                                || (part instanceof Part.ToolResult result && hasLinkedMedia(result.content())));
    }

    private static List<String> idsOf(String kind, JsonNode blocks) {
        return blocks.valueStream()
                .filter(block -> block.has(kind))
                .map(block -> Json.text(block.path(kind), "toolUseId"))
                .toList();
    }
}
