package io.drover.dialect.gemini;

import io.drover.common.Ids;
import io.drover.conversation.Usage;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Encodes neutral events as a Gemini reply for the caller. A tool call is sent in one piece, and its signature carries
 * the reasoning that came before it, because Gemini CLI keeps no other record of that reasoning.
 */
final class GeminiReplyEncoder extends ReplyEncoder {
    private final String id = Ids.next("");
    private final List<ContentBlock> unsentReasoning = new ArrayList<>();
    private final Utf8Offsets offsets = new Utf8Offsets();
    private boolean hasSentToolCall;

    GeminiReplyEncoder(EncoderContext context) {
        super(context);
    }

    @Override
    public long retainedBytes() {
        return super.retainedBytes() + offsets.retainedBytes();
    }

    @Override
    protected void onBegin() {}

    @Override
    protected void onBlockStart(ContentBlock block) {}

    @Override
    protected void onBlockDelta(ContentBlock block, String delta) {
        textPart(block, delta).ifPresent(part -> write("", chunk(List.of(part))));
    }

    @Override
    protected void onBlockEnd(ContentBlock block) {
        closeBlockPart(block).ifPresent(part -> write("", chunk(List.of(part))));
    }

    @Override
    protected void onEnd(Ending ending) {
        write("", finalChunk(new ArrayList<>(), ending));
    }

    @Override
    protected ObjectNode buildWholeReply(Ending ending) {
        List<ObjectNode> parts = new ArrayList<>();
        for (ContentBlock block : blocks()) {
            textPart(block, block.text()).ifPresent(parts::add);
            closeBlockPart(block).ifPresent(parts::add);
        }
        return finalChunk(parts, ending);
    }

    private Optional<ObjectNode> textPart(ContentBlock block, String text) {
        boolean reasoning = block.kind() == ContentBlock.Kind.REASONING;
        if (block.kind() == ContentBlock.Kind.TOOL_CALL || text.isEmpty() || (reasoning && !context.wantsReasoning())) {
            return Optional.empty();
        }
        if (block.kind() == ContentBlock.Kind.TEXT) {
            offsets.append(text);
        }
        ObjectNode part = Json.object().put("text", text);
        return Optional.of(reasoning ? part.put("thought", true) : part);
    }

    private Optional<ObjectNode> closeBlockPart(ContentBlock block) {
        if (block.kind() == ContentBlock.Kind.REASONING) {
            unsentReasoning.add(block);
        }
        if (block.kind() != ContentBlock.Kind.TOOL_CALL) {
            return Optional.empty();
        }
        ObjectNode part = Json.object()
                .set(
                        "functionCall",
                        Json.object()
                                .put("id", block.callId())
                                .put("name", block.tool().name().local())
                                .set("args", JsonTrees.parseArguments(block.text())));
        // The first call gets an envelope even without reasoning. If a later request goes to Gemini itself, the
        // envelope shows that another model made this step.
        if (!hasSentToolCall || !unsentReasoning.isEmpty()) {
            attachReasoning(part);
        }
        hasSentToolCall = true;
        return Optional.of(part);
    }

    private void attachReasoning(ObjectNode part) {
        part.put(
                GeminiCodec.SIGNATURE_FIELD,
                ReasoningEnvelope.wrap(unsentReasoning.stream()
                        .map(reasoning -> reasoning.toReasoning(context.issuer()))
                        .toList()));
        unsentReasoning.clear();
    }

    private ObjectNode finalChunk(List<ObjectNode> parts, Ending ending) {
        if (parts.isEmpty()) {
            parts.add(Json.object().put("text", ""));
        }
        ObjectNode end = parts.get(parts.size() - 1);
        if (!unsentReasoning.isEmpty() && !end.has(GeminiCodec.SIGNATURE_FIELD)) {
            attachReasoning(end);
        }
        ObjectNode chunk = chunk(parts);
        ObjectNode candidate = (ObjectNode) chunk.path("candidates").path(0);
        if (!citations().isEmpty()) {
            candidate.set("groundingMetadata", GroundingWriter.write(citations(), offsets));
        }
        candidate.put(
                "finishReason",
                switch (ending.reason()) {
                    case END, TOOLS -> "STOP";
                    case LENGTH -> "MAX_TOKENS";
                    case FILTERED -> "SAFETY";
                });
        Usage used = ending.usage();
        chunk.putObject("usageMetadata")
                .put("promptTokenCount", used.totalInput())
                .put("cachedContentTokenCount", used.cacheRead())
                .put("candidatesTokenCount", used.output() - ending.reasoningTokens())
                .put("thoughtsTokenCount", ending.reasoningTokens())
                .put("totalTokenCount", used.totalInput() + used.output());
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
