package io.drover.gateway.filter.call;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.config.Settings;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.translation.ConversationContinuation;
import io.drover.dialect.translation.ReplyAccumulator;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.body.StreamMemoryCharge;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.Reply;
import io.drover.gateway.runner.CallRunner;
import io.drover.limits.MemoryBudget;
import io.drover.memory.ConversationCompactor;
import io.drover.memory.ConversationId;
import io.drover.memory.ConversationStore;
import io.drover.memory.StoredConversation;
import io.drover.memory.StoredMessages;
import io.drover.store.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts a stored conversation before the call's own turns, and adds those and the reply to it. */
@Component
public final class ConversationMemoryFilter implements CallFilter {
    private static final String HEADER = "x-drover-memory";
    private static final long SMALL_CONVERSATION = 32 * 1024;

    /** Stores the call's turns and its reply. */
    private interface Saver {
        /** @param cost the heap that {@code reply} takes while it is unpacked */
        Mono<Void> save(long cost, Supplier<ReplyAccumulator> reply);
    }

    /**
     * @param turns the request's system prompt and turns, in Chat form, as JSON, since trees are too large to keep
     * @param storage absent for a token count, which stores nothing
     */
    private record Prepared(byte[] body, byte[] turns, boolean isNew, TurnStorage.@Nullable Reservation storage) {}

    private final ConversationStore store;
    private final TurnStorage storage;
    private final ConversationCompactor compactor;
    private final Database database;
    private final MemoryBudget replies;
    private final ParseMemoryBudget trees;
    private final CallRunner runner;

    ConversationMemoryFilter(
            ConversationStore store,
            TurnStorage storage,
            ConversationCompactor compactor,
            Database database,
            HeapBudgets budgets,
            ParseMemoryBudget trees,
            CallRunner runner) {
        this.store = store;
        this.storage = storage;
        this.compactor = compactor;
        this.database = database;
        this.replies = budgets.replies();
        this.trees = trees;
        this.runner = runner;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        String id = call.request().headers().memory();
        if (id.isEmpty()) {
            return next;
        }
        if (call.caller().keys().size() > 1
                || call.endpoint().operation().isEmbedding()
                || call.summary().continuedId() != null) {
            throw FailureKind.BAD_REQUEST.because(
                    HEADER + " cannot be used with joined keys, embeddings or previous_response_id.");
        }
        ConversationId name = ConversationId.of(call.caller().keyId(), id, HEADER);
        call.response().expectDelay();
        MemoryBudget.Hold hold = replies.open(call.caller().keyId());
        call.scope().onClose(hold::close);
        return call.scope()
                .resume(database.call(() -> store.sizeOf(name)))
                .flatMap(storedBytes -> {
                    checkSize(call, storedBytes);
                    return awaitRoom(call, hold, storedBytes).then(Mono.defer(() -> unpacked(call, name, storedBytes)));
                })
                .flatMap(prepared -> {
                    byte[] turns = prepared.turns();
                    hold.forceResize(turns.length
                            + Math.max(0L, prepared.body().length - call.body().bytes().length));
                    call.body().onDrop(() -> hold.forceResize(turns.length));
                    call.body().set(prepared.body());
                    if (prepared.storage() == null) {
                        return next;
                    }
                    Saver saver = saver(call, prepared.storage(), turns, prepared.isNew());
                    return next.then(Mono.defer(() -> follow(call, saver)));
                });
    }

    /**
     * The stored messages are charged with replies, because a call that waited for room among the request bodies could
     * be waiting for the very bodies that wait with it. Some room is left over for the replies themselves.
     */
    private Mono<Void> awaitRoom(Call call, MemoryBudget.Hold hold, long storedBytes) {
        long share = replies.bounds().perKeyBytes();
        long size = Math.min(share, storedBytes + call.body().bytes().length);
        long spare = size <= SMALL_CONVERSATION ? 0 : Math.min(share / 8, share - size);
        return hold.resize(size, spare, call.scope().eventLoop());
    }

    private Mono<Prepared> unpacked(Call call, ConversationId name, long storedBytes) {
        long cost = ParseMemoryBudget.costOf(call.body().bytes()) + ParseMemoryBudget.costOf(storedBytes, 0);
        return trees.withinGrowing(call, cost, roomForTokens -> joined(call, name, roomForTokens));
    }

    private Mono<Prepared> joined(Call call, ConversationId name, LongConsumer roomForTokens) {
        ConversationContinuation request = new ConversationContinuation(
                call.endpoint().dialect(), call.body().bytes());
        return call.scope()
                .resume(database.call(() -> store.find(name, false, roomForTokens)))
                .flatMap(found -> {
                    List<JsonNode> turns =
                            continuing(() -> StoredMessages.validate(request.turnsAfter(contextOf(found))));
                    if (call.isFree()) {
                        return Mono.just(prepared(request, turns, found, null));
                    }
                    // The room comes before the summary, which costs money too.
                    List<JsonNode> opening = contextOf(found).isEmpty() ? request.systemMessages() : List.of();
                    return storage.reserve(
                                    call,
                                    name,
                                    Stream.concat(opening.stream(), turns.stream())
                                            .toList())
                            .flatMap(room -> (found.isEmpty()
                                            ? Mono.just(found)
                                            : call.scope()
                                                    .resume(compacted(call, name, found.get()))
                                                    .map(Optional::of))
                                    .map(memory -> prepared(request, turns, memory, room)));
                });
    }

    /** Or its export could not be imported again. */
    private static void checkSize(Call call, long storedBytes) {
        if (storedBytes + call.body().bytes().length
                > call.snapshot().settings().maxRequestSize().toBytes()) {
            throw FailureKind.TOO_LARGE.because(
                    "With this turn the stored conversation would be larger than max-request-size. Begin a new one.");
        }
    }

    private Mono<StoredConversation> compacted(Call call, ConversationId name, StoredConversation conversation) {
        Settings.CompactionEntry settings = call.snapshot().settings().compaction();
        return settings == null
                ? Mono.just(conversation)
                : compactor.compactIfNeeded(
                        name,
                        conversation,
                        call.summary().inputTokens(),
                        settings,
                        new InternalCallSummarizer(call, runner));
    }

    private static Prepared prepared(
            ConversationContinuation request,
            List<JsonNode> turns,
            Optional<StoredConversation> memory,
            TurnStorage.@Nullable Reservation room) {
        byte[] body = continuing(() -> request.bodyAfter(contextOf(memory)));
        ObjectNode own = Json.object();
        own.putArray("system").addAll(request.systemMessages());
        own.putArray("turns").addAll(turns);
        return new Prepared(body, Json.toBytes(own), memory.isEmpty(), room);
    }

    private static List<JsonNode> contextOf(Optional<StoredConversation> memory) {
        return memory.map(StoredConversation::context).orElse(List.of());
    }

    /** Runs a translation, and says in its refusal that the stored conversation is the reason. */
    private static <T> T continuing(Supplier<T> translation) {
        try {
            return translation.get();
        } catch (CallFailure failure) {
            throw failure.kind() == FailureKind.INEXPRESSIBLE
                    ? failure.mapText(why -> "This request cannot continue the stored conversation: " + why + ".")
                    : failure;
        }
    }

    private Saver saver(Call call, TurnStorage.Reservation stored, byte[] turns, boolean isNew) {
        return (cost, reply) -> trees.within(
                        call,
                        cost + ParseMemoryBudget.costOf(turns),
                        room -> call.scope().resume(database.call(() -> {
                            ObjectNode own = JsonTrees.parseRequest(turns);
                            own.withArrayProperty("turns").add(reply.get().toChatMessage());
                            stored.append(
                                    own.path("system").valueStream().toList(),
                                    own.path("turns").valueStream().toList(),
                                    isNew);
                            return true;
                        })))
                .then();
    }

    /** The turn is stored before the caller learns that it has ended, so that the caller's next turn finds it. */
    private Mono<Void> follow(Call call, Saver saver) {
        Dialect dialect = call.endpoint().dialect();
        if (!(call.response().reply() instanceof Reply.Streamed stream)) {
            byte[] reply = ((Reply.Whole) call.response().reply()).body();
            return saver.save(ParseMemoryBudget.costOf(reply), () -> ReplyAccumulator.ofWholeReply(dialect, reply));
        }
        ReplyAccumulator accumulator = new ReplyAccumulator(dialect);
        List<SseEvent> ending = new ArrayList<>();
        AtomicLong room =
                new AtomicLong(call.snapshot().settings().maxReplySize().toBytes());
        Consumer<List<SseEvent>> see = more -> trees.unpacking(more, () -> {
            accumulator.onEvents(more);
            return more;
        });
        Flux<List<SseEvent>> seen = stream.events().doOnNext(more -> {
            if (room.addAndGet(-SseEvent.sizeOf(more)) < 0) {
                throw FailureKind.BAD_REPLY.because("The provider's stream is larger than max-reply-size.");
            }
            see.accept(more);
        });
        Flux<List<SseEvent>> events = StreamMemoryCharge.charged(seen, accumulator, call, replies)
                .concatWith(Mono.defer(() -> {
                    ending.addAll(stream.ending().get());
                    see.accept(ending);
                    accumulator.end();
                    return saver.save(ParseMemoryBudget.costOf(accumulator.messageBytes(), 0), () -> accumulator)
                            .then(Mono.empty());
                }));
        call.response().replaceReply(new Reply.Streamed(events, () -> ending));
        return Mono.empty();
    }
}
