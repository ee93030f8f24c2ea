package io.drover.gateway.extension;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.drover.common.CallFailure;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFailureMapper;
import io.drover.spi.Extension;
import io.drover.spi.FinishedCall;
import io.drover.spi.Refusal;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** Runs a plug-in or a bean on threads of its own, with a timeout, and turns whatever goes wrong into an error that names it. */
final class IsolatedRunner implements ExtensionRunner {

    private static final Logger log = LoggerFactory.getLogger(IsolatedRunner.class);

    private final Extension extension;
    private final String name;
    private final ExtensionThreads callThreads;

    /** These are apart from the others, so that a slow observer delays no call. */
    private final ExtensionThreads observerThreads;

    IsolatedRunner(Extension extension, int threads) {
        this.extension = extension;
        this.name = nameOf(extension);
        ClassLoader classLoader = extension.getClass().getClassLoader();
        this.callThreads = new ExtensionThreads("extension-" + name, threads, classLoader);
        this.observerThreads = new ExtensionThreads("observer-" + name, threads, classLoader);
    }

    @Override
    public Extension extension() {
        return extension;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public <T> Mono<T> runAsync(Call call, Supplier<? extends CompletionStage<T>> work) {
        Duration timeout = call.snapshot().settings().extensions().timeout();
        return call.scope().resume(callThreads.run(work, timeout)).onErrorMap(error -> report(error, call.id()));
    }

    void observe(FinishedCall call, Duration timeout) {
        observerThreads
                .run(
                        () -> {
                            extension.onFinished(call);
                            return completedFuture(call);
                        },
                        timeout)
                .subscribe(done -> {}, error -> report(error, call.call().id()));
    }

    void close(Duration patience) throws InterruptedException {
        callThreads.close(Duration.ZERO);
        observerThreads.close(patience);
    }

    /** Logs a fault, and returns what the caller is told. */
    private CallFailure report(Throwable error, String callId) {
        if (!(error instanceof ExtensionThreads.ThrownException)) {
            CallFailure failure = failure(
                    error instanceof TimeoutException
                            ? "did not finish within extensions.timeout"
                            : "has too much work waiting");
            log.warn("In {}: {}", callId, failure.getMessage());
            return failure;
        }
        Throwable thrown = requireNonNullElse(error.getCause(), error);
        if (thrown instanceof Refusal refusal) {
            return failureFor(refusal);
        }
        if (thrown instanceof CallFailure ofDrover) {
            // Only Drover's own code throws these, as when it cannot read the request's texts.
            return ofDrover;
        }

        log.error(
                "In {}: The extension \"{}\" threw an exception",
                callId,
                name,
                CallFailureMapper.withoutMessage(thrown));
        return failure("threw " + thrown.getClass().getName() + ". Drover's log has the stack trace");
    }

    /** An anonymous class has no simple name. */
    private static String nameOf(Extension extension) {
        String name = extension.name();
        return name == null || name.isBlank() ? extension.getClass().getName() : name;
    }
}
