package io.drover.gateway;

import io.drover.catalog.Settings;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Dialect;
import io.drover.conversation.Failure;
import io.drover.dialect.Json;
import io.drover.dialect.codec.Continuation;
import io.drover.dialect.codec.Transcript;
import io.drover.dialect.codec.Trees;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import io.drover.gateway.heap.HeapBudgets;
import io.drover.limits.ByteBudget;
import io.drover.memory.Compaction;
import io.drover.memory.Memory;
import io.drover.memory.MemoryName;
import io.drover.memory.MemoryStore;
import io.drover.memory.Messages;
import io.drover.store.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts a stored conversation before the call's own turns, and adds those and the reply to it. */
@Component
final class Recall implements CallFilter {
    private static final String HEADER = "x-drover-memory";
    private static final long SMALL_CONVERSATION = 32 * 1024;

    /** Stores the call's turns and its reply. */
    private interface Saver {
        /** @param cost the heap that {@code reply} takes while it is unpacked */
        Mono<Void> save(long cost, Supplier<Transcript> reply);
    }

    /**
     * @param turns the request's system prompt and turns, in Chat form, as JSON, since trees are too large to keep
     * @param storage absent for a token count, which stores nothing
     */
    private record Prepared(byte[] body, byte[] turns, boolean isNew, TurnStorage.@Nullable Room storage) {}

    private final MemoryStore store;
    private final TurnStorage storage;
    private final Compaction compaction;
    private final Database database;
    private final ByteBudget replies;
    private final TreeRoom trees;
    private final ObjectProvider<Pipeline> pipeline;

    Recall(
            MemoryStore store,
            TurnStorage storage,
            Compaction compaction,
            Database database,
            HeapBudgets budgets,
            TreeRoom trees,
            ObjectProvider<Pipeline> pipeline) {
        this.store = store;
        this.storage = storage;
        this.compaction = compaction;
        this.database = database;
        this.replies = budgets.replies();
        this.trees = trees;
        this.pipeline = pipeline;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        String id = call.headers().memory();
        if (id.isEmpty()) {
            return chain.filter(call);
        }
        if (call.keys().size() > 1
                || call.endpoint().operation().embeds()
                || call.outline().continues() != null) {
            throw Failure.BAD_REQUEST.because(
                    HEADER + " cannot be used with joined keys, embeddings or previous_response_id.");
        }
        MemoryName name = MemoryName.of(call.key().id(), id, HEADER);
        call.expectDelay();
        ByteBudget.Hold hold = replies.open(call.key().id());
        call.onRelease(hold::close);
        return call.resume(database.call(() -> store.sizeOf(name)))
                .flatMap(storedBytes -> {
                    checkSize(call, storedBytes);
                    return awaitRoom(call, hold, storedBytes).then(Mono.defer(() -> unpacked(call, name, storedBytes)));
                })
                .flatMap(prepared -> {
                    byte[] turns = prepared.turns();
                    hold.forceResize(turns.length + Math.max(0L, prepared.body().length - call.body().length));
                    call.onBodyDropped(() -> hold.forceResize(turns.length));
                    call.read(prepared.body());
                    if (prepared.storage() == null) {
                        return chain.filter(call);
                    }
                    Saver saver = saver(call, prepared.storage(), turns, prepared.isNew());
                    return chain.filter(call).then(Mono.defer(() -> follow(call, saver)));
                });
    }

    /**
     * The stored messages are charged with replies, because a call that waited for room among the request bodies could
     * be waiting for the very bodies that wait with it. Some room is left over for the replies themselves.
     */
    private Mono<Void> awaitRoom(Call call, ByteBudget.Hold hold, long storedBytes) {
        long share = replies.bounds().share();
        long size = Math.min(share, storedBytes + call.body().length);
        long spare = size <= SMALL_CONVERSATION ? 0 : Math.min(share / 8, share - size);
        return hold.resize(size, spare, call.channel().eventLoop());
    }

    private Mono<Prepared> unpacked(Call call, MemoryName name, long storedBytes) {
        return trees.within(
                call, TreeRoom.costOf(call.body()) + TreeRoom.costOf(storedBytes, 0), room -> joined(call, name));
    }

    private Mono<Prepared> joined(Call call, MemoryName name) {
        Continuation request = new Continuation(call.endpoint().dialect(), call.body());
        return call.resume(database.call(() -> store.find(name, false))).flatMap(found -> {
            List<JsonNode> turns = continuing(() -> Messages.checked(request.turnsAfter(contextOf(found))));
            if (call.isFree()) {
                return Mono.just(prepared(request, turns, found, null));
            }
            // The room comes before the summary, which costs money too.
            List<JsonNode> opening = contextOf(found).isEmpty() ? request.system() : List.of();
            return storage.reserve(
                            call,
                            name,
                            Stream.concat(opening.stream(), turns.stream()).toList())
                    .flatMap(room -> (found.isEmpty()
                                    ? Mono.just(found)
                                    : call.resume(compacted(call, name, found.get()))
                                            .map(Optional::of))
                            .map(memory -> prepared(request, turns, memory, room)));
        });
    }

    /** Or its export could not be imported again. */
    private static void checkSize(Call call, long storedBytes) {
        if (storedBytes + call.body().length
                > call.snapshot().settings().maxRequestSize().toBytes()) {
            throw Failure.TOO_LARGE.because(
                    "With this turn the stored conversation would be larger than max-request-size. Begin a new one.");
        }
    }

    private Mono<Memory> compacted(Call call, MemoryName name, Memory memory) {
        Settings.CompactionEntry settings = call.snapshot().settings().compaction();
        return settings == null
                ? Mono.just(memory)
                : compaction.compacted(
                        name,
                        memory,
                        call.outline().inputTokens(),
                        settings,
                        new ErrandSummarizer(call, pipeline.getObject()));
    }

    private static Prepared prepared(
            Continuation request, List<JsonNode> turns, Optional<Memory> memory, TurnStorage.@Nullable Room room) {
        byte[] body = continuing(() -> request.bodyAfter(contextOf(memory)));
        ObjectNode own = Json.object();
        own.putArray("system").addAll(request.system());
        own.putArray("turns").addAll(turns);
        return new Prepared(body, Json.bytes(own), memory.isEmpty(), room);
    }

    private static List<JsonNode> contextOf(Optional<Memory> memory) {
        return memory.map(Memory::context).orElse(List.of());
    }

    /** Runs a translation, and says in its refusal that the stored conversation is the reason. */
    private static <T> T continuing(Supplier<T> translation) {
        try {
            return translation.get();
        } catch (CallFailure failure) {
            throw failure.kind() == Failure.INEXPRESSIBLE
                    ? failure.reworded(why -> "This request cannot continue the stored conversation: " + why + ".")
                    : failure;
        }
    }

    private Saver saver(Call call, TurnStorage.Room stored, byte[] turns, boolean isNew) {
        return (cost, reply) -> trees.within(
                        call,
                        cost + TreeRoom.costOf(turns),
                        room -> call.resume(database.call(() -> {
                            ObjectNode own = Trees.request(turns);
                            own.withArrayProperty("turns").add(reply.get().message());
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
        if (!(call.reply() instanceof Reply.Streamed stream)) {
            byte[] reply = ((Reply.Whole) call.reply()).body();
            return saver.save(TreeRoom.costOf(reply), () -> Transcript.ofWhole(dialect, reply));
        }
        Transcript transcript = new Transcript(dialect);
        List<SseEvent> ending = new ArrayList<>();
        AtomicLong room =
                new AtomicLong(call.snapshot().settings().maxReplySize().toBytes());
        Consumer<List<SseEvent>> see = more -> trees.unpacking(more, () -> {
            transcript.see(more);
            return more;
        });
        Flux<List<SseEvent>> seen = stream.events().doOnNext(more -> {
            if (room.addAndGet(-StreamDelivery.sizeOf(more)) < 0) {
                throw Failure.BAD_REPLY.because("The provider's stream is larger than max-reply-size.");
            }
            see.accept(more);
        });
        Flux<List<SseEvent>> events = KeptStream.charged(seen, transcript, call, replies)
                .concatWith(Mono.defer(() -> {
                    ending.addAll(stream.ending().get());
                    see.accept(ending);
                    transcript.end();
                    return saver.save(TreeRoom.costOf(transcript.messageBytes(), 0), () -> transcript)
                            .then(Mono.empty());
                }));
        call.reply(new Reply.Streamed(events, () -> ending));
        return Mono.empty();
    }
}
