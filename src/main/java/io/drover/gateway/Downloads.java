package io.drover.gateway;

import io.drover.catalog.LiveConfig;
import io.drover.catalog.Settings;
import io.drover.conversation.CallFailure;
import io.netty.channel.Channel;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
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
    public void admit(ServerHttpRequest request, String keyId, long bytes) {
        Settings settings = config.current().settings();
        // One that is larger than all of the room can still go alone.
        long held = Math.min(bytes, settings.bytesInFlightLimit());
        Upload.hold(uploads.inFlight(), held, settings);
        untilRead(request, held);
    }

    /** For a reply that has been paid for. It is never refused, but leaves less room for new requests. */
    public void count(ServerHttpRequest request, long bytes) {
        uploads.inFlight().tryHold(bytes, Long.MAX_VALUE);
        untilRead(request, bytes);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void untilRead(ServerHttpRequest request, long bytes) {
        Connection exchange = ServerHttpRequestDecorator.getNativeRequest(request);
        Disposable.Swap deadline = Disposables.swap();
        exchange.onTerminate()
                .doFinally(signal -> {
                    deadline.dispose();
                    uploads.inFlight().release(bytes);
                })
                .onErrorComplete()
                .subscribe();
        Channel channel = exchange.channel();
        deadline.update(Mono.delay(config.current().resilience().idleTimeout()).subscribe(late -> channel.close()));
    }
}
