package io.drover.gateway.filter.call;

import io.drover.access.KeyRateLimiter;
import io.drover.common.FailureKind;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.gateway.body.Upload;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.CallRequest;
import io.drover.limits.MemoryBudget;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Copies the body to the heap, and outlines it. */
@Component
public final class RequestBodyFilter implements CallFilter {
    private final RequestBodyReader bodyReader;
    private final MemoryBudget replies;
    private final KeyRateLimiter limits;

    RequestBodyFilter(RequestBodyReader bodyReader, HeapBudgets budgets, KeyRateLimiter limits) {
        this.limits = limits;
        this.replies = budgets.replies();
        this.bodyReader = bodyReader;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        Mono<byte[]> read = UploadSlots.acquireIfLarge(call, limits).then(Mono.defer(() -> afterReplyRoom(call)));
        return read.flatMap(body -> {
            call.body().set(body);
            if (call.request().internal() != null && call.summary().stream()) {
                throw FailureKind.BAD_REQUEST.because("An entry of a batch cannot be streamed. Remove \"stream\".");
            }
            return next;
        });
    }

    /** A key whose replies fill its share would pay for one more that cannot be held, so its next call waits here. */
    private Mono<byte[]> afterReplyRoom(Call call) {
        String keyId = call.caller().keyId();
        long wanted = replies.bounds().perKeyBytes() / 32;
        if (!replies.isShortOf(keyId, wanted)) {
            return bodyOf(call);
        }
        return Mono.using(
                        () -> replies.open(keyId),
                        room -> room.resize(wanted, 0, call.scope().eventLoop()),
                        MemoryBudget.Hold::close)
                .then(Mono.defer(() -> bodyOf(call)));
    }

    private Mono<byte[]> bodyOf(Call call) {
        CallRequest.Internal internal = call.request().internal();
        if (internal != null) {
            call.scope().onClose(bodyReader.countCopy(call, internal.body().length)::close);
            return Mono.just(internal.body());
        }
        Upload upload = bodyReader.open(
                call.request().http(), call.caller().keyId(), call.snapshot().settings());
        call.body().onDrop(upload::release);
        return upload.bytes();
    }
}
