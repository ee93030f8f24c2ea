package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.Dialect;
import io.drover.conversation.Failure;
import io.drover.dialect.codec.Embeddings;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Sends more texts than Gemini takes at once as several requests, one after another, each with its own failover. */
@Component
final class SplitEmbeddings implements CallFilter {
    private final TreeRoom trees;
    private final Uploads uploads;

    SplitEmbeddings(TreeRoom trees, Uploads uploads) {
        this.uploads = uploads;
        this.trees = trees;
    }

    @Override
    public Mono<Void> filter(Call call, GatewayFilterChain chain) {
        boolean mayReachGemini = call.endpoint().operation().embeds()
                && call.endpoint().dialect() == Dialect.CHAT
                && requireNonNull(call.plan()).targets().stream()
                        .anyMatch(target -> target.provider().type().dialect() == Dialect.GEMINI);
        List<byte[]> slices = mayReachGemini ? split(call.body()) : List.of();
        if (slices.size() < 2) {
            return chain.filter(call);
        }
        // The first answer drops the body, and the slices stay.
        call.onRelease(uploads.countCopy(call, call.body().length)::close);
        long limit = call.snapshot().settings().maxReplySize().toBytes();
        AtomicLong size = new AtomicLong();
        return Flux.fromIterable(slices)
                .concatMap(slice -> {
                    call.read(slice);
                    return chain.filter(call).then(Mono.fromSupplier(() -> ((Reply.Whole) call.reply()).body()));
                })
                .doOnNext(reply -> {
                    if (size.addAndGet(reply.length) > limit) {
                        throw Failure.TOO_LARGE.because(
                                "These embeddings are larger than max-reply-size. Send fewer texts at once.");
                    }
                })
                .collectList()
                .flatMap(replies -> trees.within(
                        call,
                        Embeddings.HEAP_PER_REPLY_BYTE * size.get(),
                        room -> Mono.fromRunnable(() -> call.answer(new Reply.Whole(Embeddings.join(
                                replies,
                                requireNonNull(call.winner())
                                        .target()
                                        .deployment()
                                        .upstreamModel(),
                                call.bill().usage().allInput()))))))
                .then();
    }

    private List<byte[]> split(byte[] body) {
        TreeRoom.Hold room = trees.hold(body);
        try (room) {
            return Embeddings.split(body);
        }
    }
}
