package io.drover.gateway.reply;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpContent;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;
import reactor.netty.FutureMono;
import reactor.netty.http.server.HttpServerResponse;

/**
 * Writes a large body one slice at a time. Netty copies whatever it is given to direct memory at once, and WebFlux would
 * give it 128 slices ahead of a caller who has stopped reading.
 */
public final class SlicedBodyWriter {
    private static final int SLICE_BYTES = 32 * 1024;

    private SlicedBodyWriter() {}

    /**
     * Sends the status and headers if that is still to do, and then the bytes. The result completes once the socket has
     * them all.
     */
    public static Mono<Void> write(ServerHttpResponse response, byte[] bytes) {
        HttpServerResponse netty = ServerHttpResponseDecorator.getNativeResponse(response);
        Channel channel = ServerHttpResponseDecorator.<Connection>getNativeResponse(response)
                .channel();
        return Mono.defer(() -> response.isCommitted()
                        ? Mono.empty()
                        : response.setComplete().then(netty.sendHeaders().then()))
                .thenMany(Flux.range(0, (bytes.length + SLICE_BYTES - 1) / SLICE_BYTES))
                .concatMap(
                        index -> FutureMono.from(channel.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(
                                bytes,
                                index * SLICE_BYTES,
                                Math.min(SLICE_BYTES, bytes.length - index * SLICE_BYTES))))),
                        0)
                .then();
    }
}
