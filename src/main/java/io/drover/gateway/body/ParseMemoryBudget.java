package io.drover.gateway.body;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.limits.MemoryBudget;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Bounds the heap that requests and replies take while they are unpacked into trees, which is many times their size. */
@Component
public final class ParseMemoryBudget {

    /** Room for one request, until it is closed. Closing it again does nothing. */
    public final class Hold implements AutoCloseable {
        private MemoryBudget.Hold hold = budget.open(SHARED_OWNER);

        /**
         * Once the tree is gone, and only the request that was made from it is left. That lasts until a provider answers,
         * so it is charged to its key, however small its tree was.
         *
         * @throws CallFailure if the key's rewritten requests would take more than half of its share
         */
        public void shrinkTo(String keyId, long requestBytes) {
            hold.close();
            if (requestBytes > MAX_UNCHARGED_REQUEST_BYTES) {
                // Apart from the key's trees, which come and go.
                String owner = keyId + " rewritten";
                if (budget.isShortOf(owner, requestBytes + maxCost() / 2)) {
                    throw budget.refusal();
                }
                hold = budget.open(owner);
                hold.forceResize(requestBytes);
            }
        }

        @Override
        public void close() {
            hold.close();
        }
    }

    private static final class ReservationTooSmallException extends RuntimeException {
        private static final long serialVersionUID = 1;

        final long jsonTokens;

        ReservationTooSmallException(long jsonTokens) {
            super(null, null, false, false);
            this.jsonTokens = jsonTokens;
        }
    }

    /** Below this, a tree that lasts for one step of a thread is not counted, since there are only a few threads. */
    private static final int MIN_CHARGED_JSON_BYTES = 256 * 1024;

    private static final int MAX_UNCHARGED_REQUEST_BYTES = 4 * 1024;

    /** A string passes through the parser's characters and a builder, each of two bytes to a character. */
    private static final int HEAP_BYTES_PER_JSON_BYTE = 6;

    /** A node in the tree that is read, in the conversation, and in the tree that is written. */
    private static final int HEAP_BYTES_PER_JSON_TOKEN = 150;

    /** Trees that last for one step are gone before a key could keep others out, so they are counted together. */
    private static final String SHARED_OWNER = "";

    private final MemoryBudget budget;

    @Autowired
    ParseMemoryBudget(HeapBudgets heapBudgets) {
        this(heapBudgets.parsing());
    }

    ParseMemoryBudget(MemoryBudget budget) {
        this.budget = budget;
    }

    /** The heap that JSON of this size takes once it is unpacked. */
    public static long costOf(long bytes, long tokens) {
        return HEAP_BYTES_PER_JSON_BYTE * bytes + HEAP_BYTES_PER_JSON_TOKEN * tokens;
    }

    public static long costOf(byte[] json) {
        return costOf(json.length, Json.countJsonTokens(json));
    }

    /**
     * For a tree that is built and dropped without waiting for anything.
     *
     * @throws CallFailure if there is no room for it
     */
    public Hold reserveFor(byte[] json) {
        return json.length < MIN_CHARGED_JSON_BYTES ? new Hold() : reserveNow(costOf(json));
    }

    /**
     * Runs work that unpacks a stored conversation once, and charges it to its key meanwhile. The work says how many JSON
     * tokens there are as soon as it knows.
     *
     * @throws CallFailure if there is no room for it
     */
    public <T> T withMemoryForExport(String keyId, long bytes, Function<LongConsumer, T> work) {
        if (bytes < MIN_CHARGED_JSON_BYTES) {
            return work.apply(tokens -> {});
        }
        try (MemoryBudget.Hold memory = budget.open(keyId)) {
            // An export copies its text twice as often as a translation, but builds one tree instead of three.
            LongConsumer charge = tokens ->
                    growTo(memory, Math.min(maxCost(), requireWithinMax(costOf(bytes, tokens / 3)) + costOf(bytes, 0)));
            charge.accept(0);
            return work.apply(charge);
        }
    }

    /**
     * Runs a step that unpacks these events one after another.
     *
     * @throws CallFailure if there is no room for the largest of them
     */
    public <T> T withMemoryForEvents(List<SseEvent> events, Supplier<T> step) {
        long cost = 0;
        for (SseEvent event : events) {
            if (event.raw().length >= MIN_CHARGED_JSON_BYTES) {
                cost = Math.max(cost, costOf(event.raw().length, Json.countJsonTokens(event.parser())));
            }
        }
        if (cost == 0) {
            return step.get();
        }
        Hold memory = reserveNow(cost);
        try (memory) {
            return step.get();
        }
    }

    /**
     * What unpacking a whole reply costs; zero if it is too small to count.
     *
     * @throws CallFailure if there will never be room for it
     */
    public long costIfLarge(byte[] reply, ToLongFunction<byte[]> cost) {
        return reply.length < MIN_CHARGED_JSON_BYTES ? 0 : requireWithinMax(cost.applyAsLong(reply));
    }

    /** Waits for room, and charges it to the call's key until the work has a result. */
    public <T> Mono<T> withMemory(Call call, long cost, Function<MemoryBudget.Hold, Mono<T>> work) {
        return Mono.using(
                () -> budget.open(call.caller().keyId()),
                memory -> memory.resize(requireWithinMax(cost), 0, call.scope().eventLoop())
                        .then(Mono.defer(() -> work.apply(memory))),
                MemoryBudget.Hold::close);
    }

    /**
     * Like {@link #withMemory}, for work that learns only on its way how many JSON tokens it will unpack, and says so. If there
     * is no room for them then, it begins again once there is, so that no two calls wait for each other's room.
     *
     * @param cost without those tokens
     */
    public <T> Mono<T> withGrowingMemory(Call call, long cost, Function<LongConsumer, Mono<T>> work) {
        return withGrowingMemory(call, cost, 0, work);
    }

    private <T> Mono<T> withGrowingMemory(
            Call call, long cost, long knownTokens, Function<LongConsumer, Mono<T>> work) {
        return withMemory(
                        call,
                        cost + costOf(0, knownTokens),
                        memory -> work.apply(tokens -> {
                            if (!memory.tryResize(requireWithinMax(cost + costOf(0, tokens)), 0)) {
                                throw new ReservationTooSmallException(tokens);
                            }
                        }))
                .onErrorResume(
                        ReservationTooSmallException.class,
                        shortfall -> withGrowingMemory(call, cost, shortfall.jsonTokens, work));
    }

    /** @throws CallFailure if the work has turned out to cost more than there is room for */
    private void growTo(MemoryBudget.Hold memory, long cost) {
        if (!memory.tryResize(requireWithinMax(cost), 0)) {
            throw budget.refusal();
        }
    }

    /** The most that one piece of work may cost. */
    long maxCost() {
        return budget.bounds().perKeyBytes();
    }

    long heldBytes() {
        return budget.heldBytes();
    }

    private Hold reserveNow(long cost) {
        Hold memory = new Hold();
        growTo(memory.hold, cost);
        return memory;
    }

    private long requireWithinMax(long cost) {
        if (cost > maxCost()) {
            throw FailureKind.TOO_LARGE.because(
                    "Unpacking this request or its reply would take about %d MB, and Drover has %d MB for that, half of its heap. Ask for less at once, or give Drover more memory."
                            .formatted(cost >> 20, maxCost() >> 20));
        }
        return cost;
    }
}
