package io.drover.gateway.recording;

import io.drover.capture.CallContent;
import io.drover.common.CallFailure;
import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTokenCounter;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.translation.Protocols;
import io.drover.dialect.translation.Translation;
import io.micrometer.tracing.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Puts the captured prompt and reply of a call on its span. It parses both, so it must not run on an event loop. */
final class SpanContent {
    // The exporter holds up to 2,048 spans in memory, and sends 512 in one request.
    private static final int MAX_INPUT_CHARS = 16_000;
    private static final int MAX_SYSTEM_CHARS = 8_000;
    private static final int MAX_OUTPUT_CHARS = 8_000;

    /** Bounds the tree that is built from a request or a reply. */
    private static final int MAX_JSON_TOKENS = 200_000;

    private static final String TRUNCATED = "drover.content_truncated";

    /** The other members are left unread, because a reader refuses some of them, such as {@code previous_response_id}. */
    private static final List<String> TURN_MEMBERS = List.of(
            "messages", "input", "contents", "system", "instructions", "systemInstruction", "system_instruction");

    private final CallContent content;
    private final Span span;
    private final List<Part> replyParts = new ArrayList<>();
    private String finishReason = "stop";

    private SpanContent(CallContent content, Span span) {
        this.content = content;
        this.span = span;
    }

    static void describe(CallContent content, Span span) {
        SpanContent described = new SpanContent(content, span);
        described.ifReadable(content.request(), described::describeRequest);
        described.ifReadable(content.reply(), described::describeReply);
    }

    private void ifReadable(byte[] json, Runnable describe) {
        if (JsonTokenCounter.count(json) > MAX_JSON_TOKENS) {
            span.tag(TRUNCATED, true);
            return;
        }
        try {
            describe.run();
        } catch (CallFailure malformedOrNotNeutral) {
            span.tag(TRUNCATED, true);
        }
    }

    private void describeRequest() {
        byte[] turnsAlone =
                Json.toBytes(JsonTrees.parseRequest(content.request()).retain(TURN_MEMBERS));
        List<Turn> turns = Translation.readRequest(content.dialect(), turnsAlone, new DroppedFields())
                .turns();
        List<Turn> system = turns.stream()
                .takeWhile(turn -> turn.role() == Turn.Role.SYSTEM)
                .toList();
        List<Part> parts =
                system.stream().flatMap(turn -> turn.parts().stream()).toList();
        if (!Part.textOf(parts).isBlank()) {
            tag("gen_ai.system_instructions", MAX_SYSTEM_CHARS, writer -> writer.parts(parts));
        }
        tag(
                "gen_ai.input.messages",
                MAX_INPUT_CHARS,
                writer -> writer.messages(turns.subList(system.size(), turns.size())));
    }

    private void describeReply() {
        ReplyDecoder decoder = Protocols.of(content.dialect()).codec().newReplyDecoder(this::collect);
        decoder.decodeWhole(JsonTrees.parseReply(content.reply()));
        decoder.end();
        boolean failed = content.error() != null;
        if (!failed || !replyParts.isEmpty()) {
            tag(
                    "gen_ai.output.messages",
                    MAX_OUTPUT_CHARS,
                    writer -> Json.MAPPER
                            .createArrayNode()
                            .add(writer.message("assistant", replyParts)
                                    .put("finish_reason", failed ? "error" : finishReason)));
        }
    }

    private void collect(ReplyEvent event) {
        int last = replyParts.size() - 1;
        if (event instanceof ReplyEvent.Text text && !text.delta().isEmpty()) {
            replyParts.add(new Part.Text(text.delta()));
        } else if (event instanceof ReplyEvent.Refusal refusal
                && !refusal.delta().isEmpty()) {
            replyParts.add(new Part.Text(refusal.delta()));
        } else if (event instanceof ReplyEvent.Reasoning reasoning
                && !reasoning.delta().isEmpty()) {
            replyParts.add(new Part.Reasoning("", reasoning.delta(), ""));
        } else if (event instanceof ReplyEvent.ToolCall call) {
            replyParts.add(new Part.ToolCall(call.id(), Tool.Name.of(call.name()), ""));
        } else if (event instanceof ReplyEvent.Arguments more
                && last >= 0
                && replyParts.get(last) instanceof Part.ToolCall call) {
            replyParts.set(last, new Part.ToolCall(call.id(), call.name(), call.arguments() + more.delta()));
        } else if (event instanceof ReplyEvent.Stop stop) {
            finishReason = switch (stop.reason()) {
                case END, TOOLS -> Part.ofType(replyParts, Part.ToolCall.class).isEmpty() ? "stop" : "tool_call";
                case LENGTH -> "length";
                case FILTERED -> "content_filter";
            };
        }
    }

    private void tag(String name, int maxChars, Function<SpanMessageWriter, JsonNode> value) {
        SpanMessageWriter writer = new SpanMessageWriter(maxChars);
        span.tag(name, Json.MAPPER.writeValueAsString(value.apply(writer)));
        if (writer.isTruncated()) {
            span.tag(TRUNCATED, true);
        }
    }
}
