package io.drover.gateway.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonCursor;
import io.drover.gateway.reply.InternalCallResult;
import io.drover.gateway.reply.SlicedBodyWriter;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.time.Duration;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;

/**
 * Writes the JSON response to a batch, one result at a time. Each reply's bytes are written as they are, so that the
 * response is never held or copied as a whole.
 */
record BatchResponseWriter(ServerHttpResponse response, Channel channel, Duration idleTimeout) {

    Mono<Void> send(int index, InternalCallResult result) {
        if (index == 0) {
            response.getHeaders().setContentType(MediaType.APPLICATION_JSON);
        }
        String prefix = (index == 0 ? "{\"results\":[" : ",") + "{\"call_id\":\"" + result.callId() + "\",\"status\":"
                + result.status() + ",\"body\":";
        String suffix = ",\"cost_usd\":"
                + (result.costUsd() == null ? "null" : result.costUsd().toPlainString()) + ",\"latency_ms\":"
                + result.latencyMs() + "}";
        return write(prefix.getBytes(UTF_8), toJsonValue(result.body()), suffix.getBytes(UTF_8));
    }

    Mono<Void> end() {
        return write("]}".getBytes(UTF_8));
    }

    /** Closes the connection if the caller stops reading for {@code idle-timeout}, as happens with any other reply. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private Mono<Void> write(byte[]... pieces) {
        return Mono.using(
                () -> Mono.delay(idleTimeout).subscribe(tick -> channel.close()),
                deadline -> Flux.fromArray(pieces)
                        .concatMap(piece -> SlicedBodyWriter.write(response, piece))
                        .then(),
                Disposable::dispose);
    }

    /** Returns the body as a JSON value. A provider's error may be a page of any kind, which becomes a JSON string. */
    private static byte[] toJsonValue(byte[] body) {
        if (!isJsonObject(body)) {
            return Json.toBytes(Json.MAPPER.stringNode(new String(body, UTF_8)));
        }
        // Invalid UTF-8 in one entry would make the whole response unreadable.
        return ByteBufUtil.isText(Unpooled.wrappedBuffer(body), UTF_8) ? body : new String(body, UTF_8).getBytes(UTF_8);
    }

    /** Checks the body without building a tree, which would take many times the body's size. */
    private static boolean isJsonObject(byte[] body) {
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            boolean object = json.isObject();
            json.skipToEnd();
            return object && !json.hasMore();
        } catch (JacksonException e) {
            return false;
        }
    }
}
