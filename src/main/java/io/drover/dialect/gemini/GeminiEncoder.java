package io.drover.dialect.gemini;

import io.drover.conversation.Ids;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Audience;
import io.drover.dialect.codec.Block;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.Seals;
import io.drover.dialect.codec.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Calls come whole in this dialect, and the thoughts before one ride on it: Gemini CLI keeps nothing else of them. */
final class GeminiEncoder extends ReplyEncoder {
    private final String id = Ids.next("");
    private final List<Block> unsent = new ArrayList<>();
    private boolean called;

    GeminiEncoder(Audience audience) {
        super(audience);
    }

    @Override
    protected void begun() {}

    @Override
    protected void opened(Block block) {}

    @Override
    protected void extended(Block block, String delta) {
        text(block, delta).ifPresent(part -> write("", chunk(List.of(part))));
    }

    @Override
    protected void closed(Block block) {
        afterText(block).ifPresent(part -> write("", chunk(List.of(part))));
    }

    @Override
    protected void ended(Ending ending) {
        write("", last(new ArrayList<>(), ending));
    }

    @Override
    protected ObjectNode whole(Ending ending) {
        List<ObjectNode> parts = new ArrayList<>();
        for (Block block : blocks()) {
            text(block, block.text()).ifPresent(parts::add);
            afterText(block).ifPresent(parts::add);
        }
        return last(parts, ending);
    }

    private Optional<ObjectNode> text(Block block, String text) {
        boolean thought = block.kind() == Block.Kind.THOUGHT;
        if (block.kind() == Block.Kind.CALL || text.isEmpty() || (thought && !audience.wantsThoughts())) {
            return Optional.empty();
        }
        ObjectNode part = Json.object().put("text", text);
        return Optional.of(thought ? part.put("thought", true) : part);
    }

    private Optional<ObjectNode> afterText(Block block) {
        if (block.kind() == Block.Kind.THOUGHT) {
            unsent.add(block);
        }
        if (block.kind() != Block.Kind.CALL) {
            return Optional.empty();
        }
        ObjectNode part = Json.object()
                .set(
                        "functionCall",
                        Json.object()
                                .put("id", block.callId())
                                .put("name", block.tool().name().local())
                                .set("args", Trees.arguments(block.text())));
        // Even with no thought, the wrapping tells a later call to Gemini itself that this step is not its own.
        if (!called || !unsent.isEmpty()) {
            sign(part);
        }
        called = true;
        return Optional.of(part);
    }

    private void sign(ObjectNode part) {
        part.put(
                GeminiCodec.SIGNATURE,
                Seals.wrap(unsent.stream()
                        .map(thought -> thought.asThought(audience.issuer()))
                        .toList()));
        unsent.clear();
    }

    private ObjectNode last(List<ObjectNode> parts, Ending ending) {
        if (parts.isEmpty()) {
            parts.add(Json.object().put("text", ""));
        }
        ObjectNode end = parts.get(parts.size() - 1);
        if (!unsent.isEmpty() && !end.has(GeminiCodec.SIGNATURE)) {
            sign(end);
        }
        ObjectNode chunk = chunk(parts);
        ((ObjectNode) chunk.path("candidates").path(0))
                .put(
                        "finishReason",
                        switch (ending.reason()) {
                            case END, TOOLS -> "STOP";
                            case LENGTH -> "MAX_TOKENS";
                            case FILTERED -> "SAFETY";
                        });
        Usage used = ending.usage();
        chunk.putObject("usageMetadata")
                .put("promptTokenCount", used.allInput())
                .put("cachedContentTokenCount", used.cacheRead())
                .put("candidatesTokenCount", used.output() - ending.reasoningTokens())
                .put("thoughtsTokenCount", ending.reasoningTokens())
                .put("totalTokenCount", used.allInput() + used.output());
        return chunk;
    }

    private ObjectNode chunk(List<ObjectNode> parts) {
        ObjectNode chunk = Json.object();
        chunk.putArray("candidates")
                .addObject()
                .put("index", 0)
                .putObject("content")
                .put("role", "model")
                .putArray("parts")
                .addAll(parts);
        return chunk.put("modelVersion", model()).put("responseId", id);
    }
}
