package io.drover.dialect.codec;

import static java.util.Objects.requireNonNull;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.conversation.Conversation;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Turn;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.Protocol;
import io.drover.dialect.RawStringIndex;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One request carried into another dialect, and its reply carried back. */
public final class Translation implements MemoryFootprint {
    private final Dialect from;
    private final Dialect to;
    private final TargetProfile profile;
    private final ReasoningStateStore thoughts;
    private final ReplyEncoder encoder;
    private final ReplyDecoder decoder;
    private @Nullable ObjectNode request;
    private RawStringIndex rawStrings;
    private long replyBytes;

    /** @throws CallFailure if the request is malformed, or the target cannot express it */
    public Translation(
            Dialect from,
            byte[] body,
            Dialect to,
            TargetProfile profile,
            boolean wantsUsage,
            ReasoningStateStore thoughts) {
        this.from = from;
        this.to = to;
        this.profile = profile;
        this.thoughts = thoughts;
        this.rawStrings = new RawStringIndex(body);
        Conversation conversation = prepared(read(from, JsonTrees.request(body, rawStrings), profile.dropped()));
        this.request = codec(to).write(conversation, profile);
        boolean wantsThoughts =
                conversation.reasoning() != null && conversation.reasoning().shown();
        this.encoder = codec(from)
                .encoder(new EncoderContext(
                        profile.model(),
                        profile.issuer(),
                        ToolNameMapper.withoutSchemas(conversation.tools()),
                        profile.stream(),
                        wantsUsage,
                        wantsThoughts));
        this.decoder = codec(to).decoder(encoder);
    }

    public static Conversation read(Dialect dialect, byte[] body, DroppedFields dropped) {
        return read(dialect, JsonTrees.request(body), dropped);
    }

    private static Conversation read(Dialect dialect, ObjectNode request, DroppedFields dropped) {
        RequestFieldReader fields = RequestFieldReader.root(request, dialect == Dialect.GEMINI);
        ConversationBuilder builder = new ConversationBuilder(dropped);
        fields.ignore("model", "stream", "stream_options");
        codec(dialect).read(fields, builder);
        fields.reportRest(dropped);
        return builder.build();
    }

    /**
     * A request for a target of its own dialect: the same array, unless something in it had to change.
     *
     * @param named whether the caller named this model, and so gets its verdict on everything but foreign state
     */
    public static byte[] refit(Dialect dialect, byte[] body, TargetProfile profile, boolean named) {
        RawStringIndex rawStrings = new RawStringIndex(body);
        ObjectNode original = JsonTrees.request(body, rawStrings);
        ObjectNode request = original.deepCopy();
        codec(dialect).stripState(request, profile);
        if (!named) {
            codec(dialect).refit(request, profile);
        }
        return request.equals(original) ? body : Json.bytes(request, rawStrings);
    }

    /** It can be taken once, so that a long stream does not keep it in memory. */
    public byte[] takeRequest(Operation operation) {
        ObjectNode taken = requireNonNull(request);
        byte[] bytes = Json.bytes(
                operation == Operation.COUNT_TOKENS ? codec(to).asCount(taken, profile.model()) : taken, rawStrings);
        request = null;
        rawStrings = RawStringIndex.NONE;
        return bytes;
    }

    public List<SseEvent> events(List<SseEvent> events) {
        for (SseEvent event : events) {
            replyBytes += event.raw().length;
            if (replyBytes > profile.maxReplyBytes()) {
                throw FailureKind.BAD_REPLY.because("The provider's stream is larger than max-reply-size.");
            }
            if (event.hasData()) {
                decoder.event(JsonTrees.of(event));
            }
        }
        return encoder.drain();
    }

    @Override
    public long keptBytes() {
        return encoder.keptBytes() + decoder.heldBytes();
    }

    @Override
    public long endingBytes() {
        return encoder.endingBytes() + decoder.heldBytes();
    }

    public List<SseEvent> ending(List<SseEvent> last, Usage usage, long reasoningTokens) {
        List<SseEvent> events = events(last);
        decoder.end();
        events.addAll(encoder.endStream(usage, reasoningTokens));
        keepThoughts();
        return events;
    }

    public byte[] whole(byte[] reply, Usage usage, long reasoningTokens) {
        decoder.whole(JsonTrees.reply(reply));
        decoder.end();
        ObjectNode folded = encoder.fold(usage, reasoningTokens);
        keepThoughts();
        return Json.bytes(folded);
    }

    public byte[] count(byte[] reply) {
        JsonNode counted = JsonTrees.reply(reply);
        return Json.bytes(codec(from)
                .countReply(counted.path(to == Dialect.GEMINI ? "totalTokens" : "input_tokens")
                        .asLong(0)));
    }

    private Conversation prepared(Conversation read) {
        List<Turn> turns = new ArrayList<>(
                from == Dialect.CHAT
                        ? read.turns().stream().map(this::withKeptThoughts).toList()
                        : read.turns());
        OutputFormat format = read.format();
        boolean wrongShape = format != null && format.schema() != null && profile.hasNoFormatFor(format.schema());
        // OpenAI's JSON mode refuses a prompt that does not mention JSON, and Anthropic has no such mode.
        if (format != null && (format.schema() == null || !profile.accepts().outputSchema() || wrongShape)) {
            if (format.schema() != null && format.strict()) {
                profile.dropped().add("format.strict");
            }
            int afterSystem = (int) turns.stream()
                    .takeWhile(turn -> turn.role() == Turn.Role.SYSTEM)
                    .count();
            turns.add(
                    afterSystem,
                    new Turn(Turn.Role.SYSTEM, List.of(new Part.Text(JsonSchemaConverter.inWords(format.schema())))));
        }
        Conversation conversation =
                (wrongShape ? read.withoutFormat() : read).withTurns(TurnNormalizer.tidy(turns, profile));
        if (conversation.turns().isEmpty()) {
            throw FailureKind.BAD_REQUEST.because("The request has no message with any content.");
        }
        if (to != Dialect.MESSAGES
                && conversation.turns().stream()
                        .flatMap(turn -> turn.all(Part.Text.class).stream())
                        .anyMatch(text -> text.cacheMark() != null)) {
            profile.dropped().add(Part.Text.CACHE_MARK_FIELD);
        }
        profile.checkPrefill(conversation.endsInPrefill());
        return conversation;
    }

    private Turn withKeptThoughts(Turn turn) {
        List<Part.ToolCall> calls = turn.all(Part.ToolCall.class);
        return calls.isEmpty()
                ? turn
                : new Turn(
                        turn.role(),
                        Stream.concat(thoughts.before(calls.get(0).id()).stream(), turn.parts().stream())
                                .toList());
    }

    private void keepThoughts() {
        if (from != Dialect.CHAT) {
            return;
        }
        encoder.blocks().stream()
                .filter(block -> block.kind() == ContentBlock.Kind.CALL)
                .findFirst()
                .ifPresent(call -> {
                    List<Part> made = encoder.blocks().stream()
                            .filter(block -> block.kind() == ContentBlock.Kind.THOUGHT)
                            .<Part>map(block -> block.asThought(profile.issuer()))
                            .toList();
                    if (!made.isEmpty()) {
                        thoughts.keep(call.callId(), made);
                    }
                });
    }

    private static Codec codec(Dialect dialect) {
        return Protocol.of(dialect).codec();
    }
}
