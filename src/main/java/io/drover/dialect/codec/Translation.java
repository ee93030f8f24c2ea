package io.drover.dialect.codec;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Conversation;
import io.drover.conversation.Dialect;
import io.drover.conversation.Failure;
import io.drover.conversation.Operation;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Turn;
import io.drover.conversation.Usage;
import io.drover.dialect.Json;
import io.drover.dialect.Spellings;
import io.drover.dialect.Wire;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One request carried into another dialect, and its reply carried back. */
public final class Translation implements Footprint {
    private final Dialect from;
    private final Dialect to;
    private final Fit fit;
    private final ThoughtStore thoughts;
    private final ReplyEncoder encoder;
    private final ReplyDecoder decoder;
    private @Nullable ObjectNode request;
    private Spellings spellings;
    private long replyBytes;

    /** @throws CallFailure if the request is malformed, or the target cannot express it */
    public Translation(Dialect from, byte[] body, Dialect to, Fit fit, boolean wantsUsage, ThoughtStore thoughts) {
        this.from = from;
        this.to = to;
        this.fit = fit;
        this.thoughts = thoughts;
        this.spellings = new Spellings(body);
        Conversation conversation = prepared(read(from, Trees.request(body, spellings), fit.dropped()));
        this.request = codec(to).write(conversation, fit);
        boolean wantsThoughts =
                conversation.reasoning() != null && conversation.reasoning().shown();
        this.encoder = codec(from)
                .encoder(new Audience(
                        fit.model(),
                        fit.issuer(),
                        ToolNames.withoutSchemas(conversation.tools()),
                        fit.stream(),
                        wantsUsage,
                        wantsThoughts));
        this.decoder = codec(to).decoder(encoder);
    }

    public static Conversation read(Dialect dialect, byte[] body, Dropped dropped) {
        return read(dialect, Trees.request(body), dropped);
    }

    private static Conversation read(Dialect dialect, ObjectNode request, Dropped dropped) {
        Fields fields = Fields.root(request, dialect == Dialect.GEMINI);
        Draft draft = new Draft(dropped);
        fields.ignore("model", "stream", "stream_options");
        codec(dialect).read(fields, draft);
        fields.reportRest(dropped);
        return draft.build();
    }

    /**
     * A request for a target of its own dialect: the same array, unless something in it had to change.
     *
     * @param named whether the caller named this model, and so gets its verdict on everything but foreign state
     */
    public static byte[] refit(Dialect dialect, byte[] body, Fit fit, boolean named) {
        Spellings spellings = new Spellings(body);
        ObjectNode original = Trees.request(body, spellings);
        ObjectNode request = original.deepCopy();
        codec(dialect).stripState(request, fit);
        if (!named) {
            codec(dialect).refit(request, fit);
        }
        return request.equals(original) ? body : Json.bytes(request, spellings);
    }

    /** It can be taken once, so that a long stream does not keep it in memory. */
    public byte[] takeRequest(Operation operation) {
        ObjectNode taken = requireNonNull(request);
        byte[] bytes = Json.bytes(
                operation == Operation.COUNT_TOKENS ? codec(to).asCount(taken, fit.model()) : taken, spellings);
        request = null;
        spellings = Spellings.NONE;
        return bytes;
    }

    public List<SseEvent> events(List<SseEvent> events) {
        for (SseEvent event : events) {
            replyBytes += event.raw().length;
            if (replyBytes > fit.maxReplyBytes()) {
                throw Failure.BAD_REPLY.because("The provider's stream is larger than max-reply-size.");
            }
            if (event.hasData()) {
                decoder.event(Trees.of(event));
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
        decoder.whole(Trees.reply(reply));
        decoder.end();
        ObjectNode folded = encoder.fold(usage, reasoningTokens);
        keepThoughts();
        return Json.bytes(folded);
    }

    public byte[] count(byte[] reply) {
        JsonNode counted = Trees.reply(reply);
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
        boolean wrongShape = format != null && format.schema() != null && fit.hasNoFormatFor(format.schema());
        // OpenAI's JSON mode refuses a prompt that does not mention JSON, and Anthropic has no such mode.
        if (format != null && (format.schema() == null || !fit.accepts().outputSchema() || wrongShape)) {
            if (format.schema() != null && format.strict()) {
                fit.dropped().add("format.strict");
            }
            int afterSystem = (int) turns.stream()
                    .takeWhile(turn -> turn.role() == Turn.Role.SYSTEM)
                    .count();
            turns.add(
                    afterSystem, new Turn(Turn.Role.SYSTEM, List.of(new Part.Text(Schemas.inWords(format.schema())))));
        }
        Conversation conversation = (wrongShape ? read.withoutFormat() : read).withTurns(History.tidy(turns, fit));
        if (conversation.turns().isEmpty()) {
            throw Failure.BAD_REQUEST.because("The request has no message with any content.");
        }
        if (to != Dialect.MESSAGES
                && conversation.turns().stream()
                        .flatMap(turn -> turn.all(Part.Text.class).stream())
                        .anyMatch(text -> text.cacheMark() != null)) {
            fit.dropped().add(Part.Text.CACHE_MARK_FIELD);
        }
        fit.checkPrefill(conversation.endsInPrefill());
        return conversation;
    }

    private Turn withKeptThoughts(Turn turn) {
        List<Part.Call> calls = turn.all(Part.Call.class);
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
                .filter(block -> block.kind() == Block.Kind.CALL)
                .findFirst()
                .ifPresent(call -> {
                    List<Part> made = encoder.blocks().stream()
                            .filter(block -> block.kind() == Block.Kind.THOUGHT)
                            .<Part>map(block -> block.asThought(fit.issuer()))
                            .toList();
                    if (!made.isEmpty()) {
                        thoughts.keep(call.callId(), made);
                    }
                });
    }

    private static Codec codec(Dialect dialect) {
        return Wire.of(dialect).codec();
    }
}
