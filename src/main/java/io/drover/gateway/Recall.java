package io.drover.gateway;

import io.drover.catalog.Settings;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Dialect;
import io.drover.conversation.Failure;
import io.drover.dialect.codec.Continuation;
import io.drover.dialect.codec.Transcript;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Puts a stored conversation before the call's own turns, and adds those and the reply to it. */
@Component
final class Recall implements CallFilter {
    private static final String HEADER = "x-drover-memory";

    /** @param turns those of the request, in Chat form */
    private record Prepared(byte[] body, List<JsonNode> system, List<JsonNode> turns, boolean isNew) {}

    private final MemoryStore store;
    private final Compaction compaction;
    private final Database database;
    private final Uploads uploads;
    private final TreeRoom trees;
    private final ObjectProvider<Pipeline> pipeline;

    Recall(
            MemoryStore store,
            Compaction compaction,
            Database database,
            Uploads uploads,
            TreeRoom trees,
            ObjectProvider<Pipeline> pipeline) {
        this.store = store;
        this.compaction = compaction;
        this.database = database;
        this.uploads = uploads;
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
        return call.resume(database.call(() -> store.sizeOf(name)))
                .flatMap(storedBytes -> {
                    checkSize(call, storedBytes);
                    return Mono.using(() -> trees.hold(call.body(), storedBytes), room -> joined(call, name));
                })
                .flatMap(prepared -> {
                    uploads.hold(call, prepared.body().length);
                    call.read(prepared.body());
                    Function<Transcript, Mono<Void>> save =
                            saver(call, name, prepared.system(), prepared.turns(), prepared.isNew());
                    return chain.filter(call).then(Mono.defer(() -> call.isFree() ? Mono.empty() : follow(call, save)));
                });
    }

    private Mono<Prepared> joined(Call call, MemoryName name) {
        Continuation request = new Continuation(call.endpoint().dialect(), call.body());
        return call.resume(database.call(() -> load(name)))
                .flatMap(found -> found.isEmpty()
                        ? Mono.just(found)
                        : call.resume(compacted(call, name, found.get())).map(Optional::of))
                .map(memory -> prepared(request, memory));
    }

    private Optional<Memory> load(MemoryName name) {
        Optional<Memory> found = store.find(name, false);
        if (found.isEmpty()) {
            store.checkRoomFor(name);
        }
        return found;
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
        return settings == null || call.isFree()
                ? Mono.just(memory)
                : compaction.compacted(
                        name,
                        memory,
                        call.outline().inputTokens(),
                        settings,
                        new ErrandSummarizer(call, pipeline.getObject()));
    }

    private static Prepared prepared(Continuation request, Optional<Memory> memory) {
        List<JsonNode> earlier = memory.map(Memory::context).orElse(List.of());
        try {
            return new Prepared(
                    request.bodyAfter(earlier),
                    request.system(),
                    Messages.checked(request.turnsAfter(earlier)),
                    memory.isEmpty());
        } catch (CallFailure failure) {
            throw failure.kind() == Failure.INEXPRESSIBLE
                    ? failure.reworded(why -> "This request cannot continue the stored conversation: " + why + ".")
                    : failure;
        }
    }

    private Function<Transcript, Mono<Void>> saver(
            Call call, MemoryName name, List<JsonNode> system, List<JsonNode> turns, boolean isNew) {
        return reply -> call.resume(database.call(() -> {
                    store.append(
                            name,
                            system,
                            Stream.concat(turns.stream(), Stream.of(reply.message()))
                                    .toList(),
                            isNew);
                    return true;
                }))
                .then();
    }

    /** The turn is stored before the caller learns that it has ended, so that the caller's next turn finds it. */
    private static Mono<Void> follow(Call call, Function<Transcript, Mono<Void>> save) {
        Dialect dialect = call.endpoint().dialect();
        if (!(call.reply() instanceof Reply.Streamed stream)) {
            return save.apply(Transcript.ofWhole(dialect, ((Reply.Whole) call.reply()).body()));
        }
        Transcript transcript = new Transcript(dialect);
        List<SseEvent> ending = new ArrayList<>();
        AtomicLong room =
                new AtomicLong(call.snapshot().settings().maxReplySize().toBytes());
        Flux<List<SseEvent>> events = stream.events()
                .doOnNext(more -> {
                    if (room.addAndGet(-more.stream()
                                    .mapToLong(event -> event.raw().length)
                                    .sum())
                            < 0) {
                        throw Failure.BAD_REPLY.because("The provider's stream is larger than max-reply-size.");
                    }
                    transcript.see(more);
                })
                .concatWith(Mono.defer(() -> {
                    ending.addAll(stream.ending().get());
                    transcript.see(ending);
                    transcript.end();
                    return save.apply(transcript).then(Mono.empty());
                }));
        call.reply(new Reply.Streamed(events, () -> ending));
        return Mono.empty();
    }
}
