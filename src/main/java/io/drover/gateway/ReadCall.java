package io.drover.gateway;

import io.drover.conversation.Failure;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Errand;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Copies the body to the heap, and outlines it. */
@Component
final class ReadCall implements CallFilter {
    private final Uploads uploads;

    ReadCall(Uploads uploads) {
        this.uploads = uploads;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        return bodyOf(call).flatMap(body -> {
            call.read(body);
            if (call.errand() != null && call.outline().stream()) {
                throw Failure.BAD_REQUEST.because("An entry of a batch cannot be streamed. Remove \"stream\".");
            }
            return chain.filter(call);
        });
    }

    private Mono<byte[]> bodyOf(Call call) {
        Errand errand = call.errand();
        if (errand != null) {
            return Mono.just(errand.body());
        }
        Upload upload = uploads.open(call.getRequest(), call.snapshot().settings());
        call.onBodyDropped(upload::release);
        return upload.bytes();
    }
}
