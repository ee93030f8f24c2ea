package io.drover.gateway;

import io.drover.catalog.LiveConfig;
import io.drover.conversation.CallFailure;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import reactor.netty.Connection;

/** Bounds a controller's large replies, which stay in memory until their callers have read them. */
@Component
public final class Downloads {
    private final Uploads uploads;
    private final LiveConfig config;

    Downloads(Uploads uploads, LiveConfig config) {
        this.uploads = uploads;
        this.config = config;
    }

    /** @throws CallFailure if there is no room for a reply of this size */
    public void admit(ServerHttpRequest request, long bytes) {
        Upload.hold(uploads.inFlight(), bytes, config.current().settings());
        untilRead(request, bytes);
    }

    /** For a reply that has been paid for. It is never refused, but leaves less room for new requests. */
    public void count(ServerHttpRequest request, long bytes) {
        uploads.inFlight().tryHold(bytes, Long.MAX_VALUE);
        untilRead(request, bytes);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void untilRead(ServerHttpRequest request, long bytes) {
        Connection exchange = ServerHttpRequestDecorator.getNativeRequest(request);
        Runnable close = exchange.channel()::close;
        long patience = config.current().resilience().idleTimeout().toMillis();
        Future<?> deadline = exchange.channel().eventLoop().schedule(close, patience, TimeUnit.MILLISECONDS);
        exchange.onTerminate()
                .doFinally(signal -> {
                    deadline.cancel(false);
                    uploads.inFlight().release(bytes);
                })
                .onErrorComplete()
                .subscribe();
    }
}
