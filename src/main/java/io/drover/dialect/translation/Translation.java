package io.drover.dialect.translation;

import static java.util.Objects.requireNonNull;

import io.drover.common.BodyForm;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.conversation.Conversation;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.conversation.Usage;
import io.drover.dialect.codec.Codec;
import io.drover.dialect.codec.ContentBlock;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.EncoderContext;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.MemoryFootprint;
import io.drover.dialect.codec.ReplyDecoder;
import io.drover.dialect.codec.ReplyEncoder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolNameResolver;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.json.RequestStringOffsets;
import io.drover.dialect.sse.SseEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Translates one request into another dialect, and translates its reply back. */
public final class Translation implements MemoryFootprint {
    private final Dialect from;
    private final Dialect to;
    private final TargetProfile profile;
    private final ReasoningStateStore reasoningStore;
    private final ReplyEncoder encoder;
    private final ReplyDecoder decoder;
    private final @Nullable StopSequenceFilter stopFilter;
    private @Nullable ObjectNode request;
    private RequestStringOffsets rawStrings;
    private long replyBytes;

    /** @throws CallFailure if the request is malformed, or the target cannot express it */
    public Translation(
            Dialect from,
            byte[] body,
            Dialect to,
            TargetProfile profile,
            boolean wantsUsage,
            ReasoningStateStore reasoningStore) {
        this.from = from;
        this.to = to;
        this.profile = profile;
        this.reasoningStore = reasoningStore;
        this.rawStrings = new RequestStringOffsets(body);
        ObjectNode parsed = JsonTrees.parseRequest(body, rawStrings);
        BodyForm form = codec(from).toStandardForm(parsed);
        Conversation conversation = prepareForTarget(
                form,
                readRequest(
                        form.dialectOn(from),
                        parsed,
                        profile.dropped(),
                        codec(to).takesCacheMarks(profile)));
        this.request = codec(to).writeRequest(conversation, profile);
        boolean wantsReasoning =
                conversation.reasoning() != null && conversation.reasoning().visible();
        this.encoder = codec(from)
                .newReplyEncoder(new EncoderContext(
                        profile.model(),
                        profile.issuer(),
                        new ToolNameResolver(conversation.tools()),
                        profile.stream(),
                        wantsUsage,
                        wantsReasoning,
                        form));
        TuningParameter.Setting stop = conversation.tuningParameters().get(TuningParameter.STOP);
        this.stopFilter = stop != null && profile.dropped().contains(stop.field())
                ? new StopSequenceFilter(stop.value(), encoder)
                : null;
        this.decoder = codec(to).newReplyDecoder(stopFilter == null ? encoder : stopFilter);
    }

    public static Conversation readRequest(Dialect dialect, byte[] body, DroppedFields dropped) {
        ObjectNode request = JsonTrees.parseRequest(body);
        return readRequest(codec(dialect).toStandardForm(request).dialectOn(dialect), request, dropped, false);
    }

    private static Conversation readRequest(
            Dialect dialect, ObjectNode request, DroppedFields dropped, boolean wantsCacheMarks) {
        RequestFieldReader fields = RequestFieldReader.root(request, dialect == Dialect.GEMINI);
        ConversationBuilder builder = new ConversationBuilder(dropped, wantsCacheMarks);
        fields.ignore("model", "stream", "stream_options");
        codec(dialect).readRequest(fields, builder);
        fields.reportUnread(dropped);
        return builder.build();
    }

    /**
     * Adapts a request to a target of the same dialect. The same array is returned if nothing had to change.
     *
     * @param callerNamedModel whether the caller named this model. If so, only foreign reasoning state is removed, and
     *     the provider judges the rest.
     */
    public static byte[] adaptWithinDialect(
            Dialect dialect, byte[] body, TargetProfile profile, boolean callerNamedModel) {
        RequestStringOffsets rawStrings = new RequestStringOffsets(body);
        ObjectNode original = JsonTrees.parseRequest(body, rawStrings);
        ObjectNode request = original.deepCopy();
        codec(dialect).stripReasoningState(request, profile);
        if (!callerNamedModel) {
            codec(dialect).adaptToModel(request, profile);
        }
        return request.equals(original) ? body : Json.toBytes(request, rawStrings);
    }

    /**
     * Returns the translated request. It can be taken only once, so that it does not stay in memory during a long
     * stream.
     */
    public byte[] takeRequest(Operation operation) {
        ObjectNode taken = requireNonNull(request);
        byte[] bytes = Json.toBytes(
                operation == Operation.COUNT_TOKENS ? codec(to).toTokenCountRequest(taken, profile.model()) : taken,
                rawStrings);
        request = null;
        rawStrings = RequestStringOffsets.NONE;
        return bytes;
    }

    public List<SseEvent> translateEvents(List<SseEvent> events) {
        for (SseEvent event : events) {
            replyBytes += event.raw().length;
            if (replyBytes > profile.maxReplyBytes()) {
                throw FailureKind.BAD_REPLY.because("The provider's stream is larger than max-reply-size.");
            }
            if (event.hasData()) {
                decoder.decodeEvent(event.dataAsTree());
            }
        }
        return encoder.takeEvents();
    }

    @Override
    public long retainedBytes() {
        return encoder.retainedBytes() + decoder.retainedBytes();
    }

    @Override
    public long bytesNeededToFinish() {
        return encoder.bytesNeededToFinish() + decoder.bytesNeededToFinish();
    }

    public List<SseEvent> endStream(List<SseEvent> last, Usage usage, long reasoningTokens) {
        List<SseEvent> events = translateEvents(last);
        endDecoding();
        events.addAll(encoder.endStream(usage, reasoningTokens));
        storeReasoning();
        return events;
    }

    public byte[] translateWholeReply(byte[] reply, Usage usage, long reasoningTokens) {
        decoder.decodeWhole(JsonTrees.parseReply(reply));
        endDecoding();
        ObjectNode wholeReply = encoder.endWholeReply(usage, reasoningTokens);
        storeReasoning();
        return Json.toBytes(wholeReply);
    }

    private void endDecoding() {
        decoder.end();
        if (stopFilter != null) {
            stopFilter.flush();
        }
    }

    private Conversation prepareForTarget(BodyForm form, Conversation original) {
        // Responses splits a model's turn into items, and its stored reasoning must go before the first of them.
        List<Turn> given =
                form == BodyForm.RESPONSES ? TurnNormalizer.mergeAdjacent(original.turns(), profile) : original.turns();
        List<Turn> turns = new ArrayList<>(
                from == Dialect.CHAT
                        ? given.stream().map(this::withStoredReasoning).toList()
                        : given);
        OutputFormat format = original.format();
        boolean wrongShape = format != null && format.schema() != null && profile.lacksFormatFor(format.schema());
        // The format is also stated in the prompt. OpenAI's JSON mode rejects a prompt that does not mention JSON, and
        // Anthropic has no such mode.
        if (format != null
                && (format.schema() == null || !profile.capabilities().outputSchema() || wrongShape)) {
            if (format.schema() != null && format.strict()) {
                profile.dropped().add("format.strict");
            }
            int afterSystem = (int) turns.stream()
                    .takeWhile(turn -> turn.role() == Turn.Role.SYSTEM)
                    .count();
            turns.add(
                    afterSystem,
                    new Turn(
                            Turn.Role.SYSTEM,
                            List.of(new Part.Text(JsonSchemaConverter.toPromptInstruction(format.schema())))));
        }
        Conversation conversation =
                (wrongShape ? original.withoutFormat() : original).withTurns(TurnNormalizer.normalize(turns, profile));
        if (conversation.turns().isEmpty()) {
            throw FailureKind.BAD_REQUEST.because("The request has no message with any content.");
        }
        if (to != Dialect.MESSAGES
                && to != Dialect.CONVERSE
                && conversation.turns().stream()
                        .flatMap(turn -> turn.partsOfType(Part.Text.class).stream())
                        .anyMatch(text -> text.cacheControl() != null)) {
            profile.dropped().add(Part.Text.CACHE_CONTROL_FIELD);
        }
        profile.checkPrefill(conversation.endsInPrefill());
        return conversation;
    }

    private Turn withStoredReasoning(Turn turn) {
        List<Part.ToolCall> calls = turn.partsOfType(Part.ToolCall.class);
        return calls.isEmpty()
                ? turn
                : new Turn(
                        turn.role(),
                        Stream.concat(reasoningStore.find(calls.get(0).id()).stream(), turn.parts().stream())
                                .toList());
    }

    private void storeReasoning() {
        if (from != Dialect.CHAT) {
            return;
        }
        encoder.blocks().stream()
                .filter(block -> block.kind() == ContentBlock.Kind.TOOL_CALL)
                .findFirst()
                .ifPresent(call -> {
                    List<Part> reasoningParts = encoder.blocks().stream()
                            .filter(block -> block.kind() == ContentBlock.Kind.REASONING)
                            .<Part>map(block -> block.toReasoning(profile.issuer()))
                            .toList();
                    if (!reasoningParts.isEmpty()) {
                        reasoningStore.save(call.callId(), reasoningParts);
                    }
                });
    }

    private static Codec codec(Dialect dialect) {
        return Protocols.of(dialect).codec();
    }
}
