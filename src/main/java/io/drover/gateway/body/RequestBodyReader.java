package io.drover.gateway.body;

import io.drover.config.LiveConfig;
import io.drover.config.Settings;
import io.drover.gateway.call.Call;
import io.drover.limits.MemoryBudget;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Reads request bodies, within the bounds on the size of each and on all of them together. */
@Component
public final class RequestBodyReader {
    private final LiveConfig config;
    private final HeapBudgets budgets;

    RequestBodyReader(LiveConfig config, HeapBudgets budgets) {
        this.config = config;
        this.budgets = budgets;
    }

    /** For a controller. The bytes count as held by the key until {@code use} is done with them. */
    public <T> Mono<T> read(ServerHttpRequest request, String keyId, Function<byte[], Mono<T>> use) {
        return using(() -> open(request, keyId, config.current().settings()), use);
    }

    /** For an admin route, which takes less than max-request-size and has room of its own. */
    public <T> Mono<T> read(ServerHttpRequest request, long mostBytes, Function<byte[], Mono<T>> use) {
        return using(() -> new Upload(request, "", config.current().settings(), mostBytes, budgets.admin()), use);
    }

    public Upload open(ServerHttpRequest request, String keyId, Settings settings) {
        return new Upload(request, keyId, settings, Long.MAX_VALUE, budgets.requests());
    }

    /** Counts a copy that was made of a body, which was itself admitted. */
    public MemoryBudget.Hold countCopy(Call call, long bytes) {
        MemoryBudget.Hold hold = budgets.requests().open(call.caller().keyId());
        hold.forceResize(bytes);
        return hold;
    }

    private static <T> Mono<T> using(Callable<Upload> open, Function<byte[], Mono<T>> use) {
        return Mono.using(open, upload -> upload.bytes().flatMap(use), Upload::release);
    }
}
