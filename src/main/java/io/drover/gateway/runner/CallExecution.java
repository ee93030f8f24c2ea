package io.drover.gateway.runner;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallExchange;
import io.drover.gateway.call.CallFailureMapper;
import io.drover.gateway.call.Reply;
import io.drover.gateway.recording.CallRecorder;
import io.drover.gateway.recording.CallTracer;
import io.drover.gateway.reply.ReplySink;
import io.drover.limits.MemoryBudget;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import reactor.core.publisher.Mono;

/**
 * The lifecycle of one call, in three steps. {@link #awaitReply} runs the filters, {@link #deliver} sends the result to the
 * sink, and {@link #close} must follow however those two end. The call is released and recorded exactly once, before the
 * caller gets the end of its reply.
 */
public final class CallExecution<S extends ReplySink> {

    /** A reply of up to this size takes less memory than its connection does, and is not charged. */
    private static final int MAX_UNCHARGED_BYTES = 4 * 1024;

    private final Call call;
    private final S sink;
    private final CallRecorder recorder;
    private final CallTracer.CallSpan span;
    private final MemoryBudget replyMemory;
    private MemoryBudget.@Nullable Hold unsentBytes;
    private boolean finished;
    private Mono<Void> recorded = Mono.empty();

    CallExecution(Call call, S sink, CallRecorder recorder, CallTracer.CallSpan span, MemoryBudget replyMemory) {
        this.call = call;
        this.sink = sink;
        this.recorder = recorder;
        this.span = span;
        this.replyMemory = replyMemory;
        call.response().onDelay(sink::keepAlive);
    }

    public S sink() {
        return sink;
    }

    /** Runs the filters. The result completes normally both when the call has a reply and when it has failed. */
    public Mono<Void> awaitReply(GatewayFilterChain filters) {
        return call.scope()
                .start(() -> filters.filter(CallExchange.of(call)))
                .onErrorResume(error -> Mono.fromRunnable(() -> call.response().fail(CallFailureMapper.of(error))))
                .then(Mono.fromRunnable(sink::prepare));
    }

    /** Sends the reply or the failure. The result completes once the sink has all of it. */
    public Mono<Void> deliver() {
        return call.scope().start(() -> {
            CallFailure failure = call.response().failure();
            if (failure != null) {
                return deliverFailure(failure);
            }
            Reply reply = call.response().reply();
            return reply instanceof Reply.Streamed stream ? deliverStream(stream) : deliverWhole((Reply.Whole) reply);
        });
    }

    /**
     * Releases everything. A call that has not finished by now is recorded as cancelled, whether its caller hung up or a
     * user's Gateway filter answered in its place. Any thread may call this.
     */
    public void close() {
        call.scope().execute(() -> {
            sink.close();
            if (unsentBytes != null) {
                unsentBytes.close();
            }
            if (!finished) {
                call.response().fail(FailureKind.CANCELLED.because("The reply was no longer wanted."));
                finish();
            }
        });
    }

    private Mono<Void> deliverWhole(Reply.Whole reply) {
        chargeUntilSent(reply.body().length);
        return finishThen(() -> sink.sendWhole(reply.body()));
    }

    private Mono<Void> deliverStream(Reply.Streamed reply) {
        return sink.sendEvents(reply.events())
                .then(Mono.fromSupplier(reply.ending()))
                .flatMap(ending -> {
                    chargeUntilSent(SseEvent.sizeOf(ending));
                    return finishThen(() -> sink.sendEnding(ending));
                })
                .onErrorResume(error -> deliverFailure(CallFailureMapper.of(error)));
    }

    private Mono<Void> deliverFailure(CallFailure failure) {
        call.response().fail(failure);
        return finishThen(() -> sink.sendFailure(failure));
    }

    /** The caller learns that its call has ended only once the journal has the call's record. */
    private Mono<Void> finishThen(Supplier<Mono<Void>> sendEnd) {
        finish();
        return recorded.then(Mono.defer(sendEnd));
    }

    private void finish() {
        if (!finished) {
            finished = true;
            call.release();
            recorded = recorder.recordEnd(call);
            span.end(call);
        }
    }

    /** Finishing releases the memory in which the reply was read, so the bytes that are still to be sent are charged anew. */
    private void chargeUntilSent(long bytes) {
        if (bytes > MAX_UNCHARGED_BYTES) {
            unsentBytes = replyMemory.open(call.caller().keyId());
            unsentBytes.forceResize(bytes);
        }
    }
}
