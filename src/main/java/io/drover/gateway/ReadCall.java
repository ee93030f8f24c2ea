package io.drover.gateway;

import io.drover.access.KeyLimits;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Errand;
import io.drover.gateway.heap.HeapBudgets;
import io.drover.limits.ByteBudget;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Copies the body to the heap, and outlines it. */
@Component
final class ReadCall implements CallFilter {
    private final Uploads uploads;
    private final ByteBudget replies;
    private final KeyLimits limits;

    ReadCall(Uploads uploads, HeapBudgets budgets, KeyLimits limits) {
        this.limits = limits;
        this.replies = budgets.replies();
        this.uploads = uploads;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        Mono<byte[]> read = UploadSlot.takeIfLarge(call, limits).then(Mono.defer(() -> afterReplyRoom(call)));
        return read.flatMap(body -> {
            call.read(body);
            if (call.errand() != null && call.outline().stream()) {
                throw Failure.BAD_REQUEST.because("An entry of a batch cannot be streamed. Remove \"stream\".");
            }
            return chain.filter(call);
        });
    }

    /** A key whose replies fill its share would pay for one more that cannot be held, so its next call waits here. */
    private Mono<byte[]> afterReplyRoom(Call call) {
        String keyId = call.key().id();
        long wanted = replies.bounds().share() / 32;
        if (!replies.isShortOf(keyId, wanted)) {
            return bodyOf(call);
        }
        return Mono.using(
                        () -> replies.open(keyId),
                        room -> room.resize(wanted, 0, call.channel().eventLoop()),
                        ByteBudget.Hold::close)
                .then(Mono.defer(() -> bodyOf(call)));
    }

    private Mono<byte[]> bodyOf(Call call) {
        Errand errand = call.errand();
        if (errand != null) {
            call.onRelease(uploads.countCopy(call, errand.body().length)::close);
            return Mono.just(errand.body());
        }
        Upload upload =
                uploads.open(call.getRequest(), call.key().id(), call.snapshot().settings());
        call.onBodyDropped(upload::release);
        return upload.bytes();
    }
}
