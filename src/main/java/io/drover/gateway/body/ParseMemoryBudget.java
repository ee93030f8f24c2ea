package io.drover.gateway.body;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.json.JsonTokenCounter;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Attempt;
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

/** Limits the heap used for parsing requests and replies into JSON trees, which are many times larger than the JSON. */
@Component
public final class ParseMemoryBudget {

    /** The memory reserved for parsing one body, until the hold is closed. Closing it again does nothing. */
    public final class Hold implements AutoCloseable {
        private MemoryBudget.Hold hold = budget.open(SHARED_OWNER);

        /**
         * Releases the memory of the tree, and reserves memory for the rewritten request that was built from it. That
         * request is kept until a provider answers, so it is charged to its key even if the tree was too small to be
         * charged.
         *
         * @throws CallFailure if the key's rewritten requests would take more than half of its share
         */
        public void shrinkTo(String keyId, long requestBytes) {
            hold.close();
            if (requestBytes > MAX_UNCHARGED_REQUEST_BYTES) {
                // Rewritten requests have their own owner, to keep them apart from the key's short-lived trees.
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

    /** Restarts work that has found more JSON tokens than its reservation can grow to cover. */
    private static final class ReservationTooSmallException extends RuntimeException {
        private static final long serialVersionUID = 1;

        final long jsonTokens;

        ReservationTooSmallException(long jsonTokens) {
            super(null, null, false, false);
            this.jsonTokens = jsonTokens;
        }
    }

    /**
     * Smaller JSON is not charged if it is parsed in one synchronous step, because only a few threads can do that at
     * once.
     */
    private static final int MIN_CHARGED_JSON_BYTES = 256 * 1024;

    private static final int MAX_UNCHARGED_REQUEST_BYTES = 4 * 1024;

    /** A string is copied to the parser's buffer and then to a builder, and both take two bytes for each character. */
    private static final int HEAP_BYTES_PER_JSON_BYTE = 6;

    /** Each token becomes a node in the parsed tree, in the conversation, and in the tree that is written. */
    private static final int HEAP_BYTES_PER_JSON_TOKEN = 150;

    /**
     * Trees that last for one synchronous step are freed too soon for one key to crowd out others, so they share an
     * owner.
     */
    private static final String SHARED_OWNER = "";

    private final MemoryBudget budget;

    @Autowired
    ParseMemoryBudget(HeapBudgets heapBudgets) {
        this(heapBudgets.parsing());
    }

    ParseMemoryBudget(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Returns the heap that JSON of this size takes once it is parsed. */
    public static long costOf(long bytes, long tokens) {
        return HEAP_BYTES_PER_JSON_BYTE * bytes + HEAP_BYTES_PER_JSON_TOKEN * tokens;
    }

    public static long costOf(byte[] json) {
        return costOf(json.length, JsonTokenCounter.count(json));
    }

    /**
     * Reserves memory for a tree that is built and dropped in one synchronous step.
     *
     * @throws CallFailure if the memory is not available now
     */
    public Hold reserveFor(byte[] json) {
        return json.length < MIN_CHARGED_JSON_BYTES ? new Hold() : reserveNow(costOf(json));
    }

    /** Does the same for an attempt's request. The hold is closed when the attempt ends or the call has a reply. */
    public Hold reserveFor(Attempt attempt, byte[] json) {
        Hold memory = reserveFor(json);
        attempt.onEnd(outcome -> memory.close());
        attempt.call().body().onDrop(memory::close);
        return memory;
    }

    /**
     * Runs work that parses a stored conversation once, and charges the memory to the key while it runs. The work
     * reports the number of JSON tokens to its argument as soon as it knows that number.
     *
     * @throws CallFailure if the memory is not available now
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
     * Runs a step that parses these events one after another.
     *
     * @throws CallFailure if there is not enough memory for the largest event
     */
    public <T> T withMemoryForEvents(List<SseEvent> events, Supplier<T> step) {
        long cost = 0;
        for (SseEvent event : events) {
            if (event.raw().length >= MIN_CHARGED_JSON_BYTES) {
                cost = Math.max(cost, costOf(event.raw().length, JsonTokenCounter.count(event.parser())));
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
     * Returns the heap needed to parse a whole reply, or zero if the reply is too small to be charged.
     *
     * @throws CallFailure if that is more than the budget can ever grant
     */
    public long costIfLarge(byte[] reply, ToLongFunction<byte[]> cost) {
        return reply.length < MIN_CHARGED_JSON_BYTES ? 0 : requireWithinMax(cost.applyAsLong(reply));
    }

    /** Waits until the memory is available, and charges it to the call's key until the work has a result. */
    public <T> Mono<T> withMemory(Call call, long cost, Function<MemoryBudget.Hold, Mono<T>> work) {
        return Mono.using(
                () -> budget.open(call.caller().keyId()),
                memory -> memory.resize(requireWithinMax(cost), 0, call.scope().eventLoop())
                        .then(Mono.defer(() -> work.apply(memory))),
                MemoryBudget.Hold::close);
    }

    /** Does the same for work that copies JSON of this size a few times, and builds no tree. Small JSON is not charged. */
    public <T> Mono<T> withMemoryForCopies(Call call, long bytes, Supplier<Mono<T>> work) {
        return bytes < MIN_CHARGED_JSON_BYTES
                ? Mono.defer(work)
                : withMemory(call, costOf(bytes, 0), memory -> work.get());
    }

    /**
     * Does the same as {@link #withMemory} for work that finds out how many JSON tokens it will parse only after it has
     * started, and then reports that number. If the extra memory is not available at that point, the work releases what
     * it holds, waits for the whole amount and starts again. Two calls therefore never wait for each other's memory.
     *
     * @param cost the heap needed apart from those tokens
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

    /** @throws CallFailure if the memory is not available now */
    private void growTo(MemoryBudget.Hold memory, long cost) {
        if (!memory.tryResize(requireWithinMax(cost), 0)) {
            throw budget.refusal();
        }
    }

    /** Returns the most heap that one piece of work may take. */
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
