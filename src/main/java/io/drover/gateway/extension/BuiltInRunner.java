package io.drover.gateway.extension;

import io.drover.common.DaemonThreads;
import io.drover.gateway.body.FairTaskRunner;
import io.drover.gateway.call.Call;
import io.drover.spi.Extension;
import io.drover.spi.Refusal;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Runs a built-in extension on the call's event loop, unless a large request would keep the loop from its other calls. */
record BuiltInRunner(Extension extension, int maxBytesOnLoop) implements ExtensionRunner {

    static final ThreadPoolExecutor LARGE_REQUEST_THREADS =
            DaemonThreads.fixedPool("large-request-check-", Runtime.getRuntime().availableProcessors());

    private static final FairTaskRunner LARGE_REQUESTS = new FairTaskRunner(LARGE_REQUEST_THREADS);

    @Override
    public String name() {
        return extension.name();
    }

    @Override
    public <T> Mono<T> runAsync(Call call, Supplier<? extends CompletionStage<T>> work) {
        Mono<T> result = call.body().bytes().length > maxBytesOnLoop
                ? LARGE_REQUESTS.run(call.caller().keyId(), work).flatMap(Mono::fromCompletionStage)
                : Mono.fromCompletionStage(work);
        return call.scope().resume(result).onErrorMap(Refusal.class, this::failureFor);
    }

    @Override
    public <T> Mono<T> run(Call call, Supplier<T> work) {
        return Mono.fromSupplier(work).onErrorMap(Refusal.class, this::failureFor);
    }
}
