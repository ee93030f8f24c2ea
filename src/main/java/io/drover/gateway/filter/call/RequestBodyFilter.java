package io.drover.gateway.filter.call;

import io.drover.access.KeyRateLimiter;
import io.drover.common.FailureKind;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.gateway.body.Upload;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.InternalCall;
import io.drover.limits.MemoryBudget;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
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
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        Mono<byte[]> read = UploadSlot.takeIfLarge(call, limits).then(Mono.defer(() -> afterReplyRoom(call)));
        return read.flatMap(body -> {
            call.read(body);
            if (call.errand() != null && call.outline().stream()) {
                throw FailureKind.BAD_REQUEST.because("An entry of a batch cannot be streamed. Remove \"stream\".");
            }
            return chain.filter(call);
        });
    }

    /** A key whose replies fill its share would pay for one more that cannot be held, so its next call waits here. */
    private Mono<byte[]> afterReplyRoom(Call call) {
        String keyId = call.key().id();
        long wanted = replies.bounds().perKeyBytes() / 32;
        if (!replies.isShortOf(keyId, wanted)) {
            return bodyOf(call);
        }
        return Mono.using(
                        () -> replies.open(keyId),
                        room -> room.resize(wanted, 0, call.channel().eventLoop()),
                        MemoryBudget.Hold::close)
                .then(Mono.defer(() -> bodyOf(call)));
    }

    private Mono<byte[]> bodyOf(Call call) {
        InternalCall internalCall = call.errand();
        if (internalCall != null) {
            call.onRelease(bodyReader.countCopy(call, internalCall.body().length)::close);
            return Mono.just(internalCall.body());
        }
        Upload upload = bodyReader.open(
                call.getRequest(), call.key().id(), call.snapshot().settings());
        call.onBodyDropped(upload::release);
        return upload.bytes();
    }
}
