package io.drover.gateway.conversation;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.translation.ReplyAccumulator;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.body.StreamMemoryCharge;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import io.drover.limits.MemoryBudget;
import io.drover.store.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/**
 * Appends the turns of one call, and the reply to them, to a stored conversation. They are stored before the caller learns
 * that the reply has ended, so that the caller's next turn finds them.
 */
final class ConversationTurnRecorder {
    private final Call call;
    private final ConversationTurnStorage.Reservation reservation;
    private final byte[] requestTurns;
    private final boolean isNewConversation;
    private final Database database;
    private final ParseMemoryBudget parseMemory;
    private final MemoryBudget replyMemory;

    /** @param requestTurns a JSON object whose {@code system} and {@code turns} hold the request's messages in Chat form */
    ConversationTurnRecorder(
            Call call,
            ConversationTurnStorage.Reservation reservation,
            byte[] requestTurns,
            boolean isNewConversation,
            Database database,
            ParseMemoryBudget parseMemory,
            MemoryBudget replyMemory) {
        this.call = call;
        this.reservation = reservation;
        this.requestTurns = requestTurns;
        this.isNewConversation = isNewConversation;
        this.database = database;
        this.parseMemory = parseMemory;
        this.replyMemory = replyMemory;
    }

    /** Stores a whole reply now, or wraps a stream so that it is stored at its end. The call must have its reply. */
    Mono<Void> record() {
        Dialect dialect = call.endpoint().dialect();
        if (call.response().reply() instanceof Reply.Streamed stream) {
            call.response().replaceReply(storedAtEnd(stream, new ReplyAccumulator(dialect)));
            return Mono.empty();
        }
        byte[] reply = ((Reply.Whole) call.response().reply()).body();
        return store(ParseMemoryBudget.costOf(reply), () -> ReplyAccumulator.ofWholeReply(dialect, reply));
    }

    private Reply.Streamed storedAtEnd(Reply.Streamed stream, ReplyAccumulator accumulator) {
        List<SseEvent> ending = new ArrayList<>();
        AtomicLong bytesLeft =
                new AtomicLong(call.snapshot().settings().maxReplySize().toBytes());
        Flux<List<SseEvent>> accumulated = stream.events().doOnNext(group -> {
            if (bytesLeft.addAndGet(-SseEvent.sizeOf(group)) < 0) {
                throw FailureKind.BAD_REPLY.because("The provider's stream is larger than max-reply-size.");
            }
            accumulate(group, accumulator);
        });
        Flux<List<SseEvent>> events = StreamMemoryCharge.apply(accumulated, accumulator, call, replyMemory)
                .concatWith(Mono.defer(() -> {
                    ending.addAll(stream.ending().get());
                    accumulate(ending, accumulator);
                    accumulator.end();
                    return store(ParseMemoryBudget.costOf(accumulator.messageBytes(), 0), () -> accumulator)
                            .then(Mono.empty());
                }));
        return new Reply.Streamed(events, () -> ending);
    }

    private void accumulate(List<SseEvent> events, ReplyAccumulator accumulator) {
        parseMemory.withMemoryForEvents(events, () -> {
            accumulator.onEvents(events);
            return events;
        });
    }

    /** @param replyCost the heap that {@code reply} takes while it is parsed */
    private Mono<Void> store(long replyCost, Supplier<ReplyAccumulator> reply) {
        long cost = replyCost + ParseMemoryBudget.costOf(requestTurns);
        return parseMemory
                .withMemory(
                        call,
                        cost,
                        memory -> call.scope().resume(database.call(() -> {
                            ObjectNode messages = JsonTrees.parseRequest(requestTurns);
                            messages.withArrayProperty("turns").add(reply.get().toChatMessage());
                            reservation.append(
                                    messages.path("system").valueStream().toList(),
                                    messages.path("turns").valueStream().toList(),
                                    isNewConversation);
                            return true;
                        })))
                .then();
    }
}
