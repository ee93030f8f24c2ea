package io.drover.dialect.gemini;

import io.drover.common.Ids;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonTrees;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.ReplyEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Calls come whole in this dialect, and the thoughts before one ride on it: Gemini CLI keeps nothing else of them. */
final class GeminiReplyEncoder extends ReplyEncoder {
    private final String id = Ids.next("");
    private final List<ContentBlock> unsent = new ArrayList<>();
    private boolean called;

    GeminiReplyEncoder(EncoderContext context) {
        super(context);
    }

    @Override
    protected void begun() {}

    @Override
    protected void opened(ContentBlock block) {}

    @Override
    protected void extended(ContentBlock block, String delta) {
        text(block, delta).ifPresent(part -> write("", chunk(List.of(part))));
    }

    @Override
    protected void closed(ContentBlock block) {
        afterText(block).ifPresent(part -> write("", chunk(List.of(part))));
    }

    @Override
    protected void ended(Ending ending) {
        write("", last(new ArrayList<>(), ending));
    }

    @Override
    protected ObjectNode whole(Ending ending) {
        List<ObjectNode> parts = new ArrayList<>();
        for (ContentBlock block : blocks()) {
            text(block, block.text()).ifPresent(parts::add);
            afterText(block).ifPresent(parts::add);
        }
        return last(parts, ending);
    }

    private Optional<ObjectNode> text(ContentBlock block, String text) {
        boolean thought = block.kind() == ContentBlock.Kind.THOUGHT;
        if (block.kind() == ContentBlock.Kind.CALL || text.isEmpty() || (thought && !context.wantsThoughts())) {
            return Optional.empty();
        }
        ObjectNode part = Json.object().put("text", text);
        return Optional.of(thought ? part.put("thought", true) : part);
    }

    private Optional<ObjectNode> afterText(ContentBlock block) {
        if (block.kind() == ContentBlock.Kind.THOUGHT) {
            unsent.add(block);
        }
        if (block.kind() != ContentBlock.Kind.CALL) {
            return Optional.empty();
        }
        ObjectNode part = Json.object()
                .set(
                        "functionCall",
                        Json.object()
                                .put("id", block.callId())
                                .put("name", block.tool().name().local())
                                .set("args", JsonTrees.arguments(block.text())));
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
                ReasoningEnvelope.wrap(unsent.stream()
                        .map(thought -> thought.asThought(context.issuer()))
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
