package io.drover.mcp.upstream.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTokenCounter;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.sse.SseEvent;
import io.drover.dialect.sse.SseReader;
import io.drover.gateway.body.ByteAccumulator;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.limits.MemoryBudget;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.upstream.ReplyLimits;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the messages for one request or listener from JSON or server-sent events, and charges their memory to a key. */
final class MessageReader implements AutoCloseable {

    private static final Pattern EVENT_ID = Pattern.compile("^id: ?([ -~]{1,1024})$", Pattern.MULTILINE);
    private static final Pattern RETRY = Pattern.compile("^retry: ?(\\d{1,6})$", Pattern.MULTILINE);
    private static final long MIN_RESUME_MILLIS = 100;

    private final ReplyLimits limits;
    private final boolean endless;
    private final MemoryBudget.Hold buffer;
    private final MemoryBudget.Hold tree;
    private long receivedBytes;
    private volatile String lastEventId = "";
    private volatile Duration resumeDelay = Duration.ofSeconds(1);

    /** @param endless whether the limit on size is for each message, and not for all of them together */
    MessageReader(ReplyLimits limits, String keyId, boolean endless) {
        this.limits = limits;
        this.endless = endless;
        this.buffer = limits.buffers().open(keyId);
        this.tree = limits.trees().open(keyId);
    }

    Flux<ObjectNode> read(HttpReply reply) {
        Flux<byte[]> chunks = reply.body().doOnNext(this::count);
        return (reply.isEventStream() ? readEvents(chunks) : readJson(chunks).flux()).map(reply::redact);
    }

    boolean hasLastEventId() {
        return !lastEventId.isEmpty();
    }

    /** Returns the place from which to resume, and forgets it, so that a stream that brings nothing new is the last. */
    String takeLastEventId() {
        String id = lastEventId;
        lastEventId = "";
        return id;
    }

    Duration resumeDelay() {
        return resumeDelay;
    }

    @Override
    public void close() {
        buffer.close();
        tree.close();
    }

    private void count(byte[] chunk) {
        receivedBytes += chunk.length;
        if (receivedBytes > limits.maxBytes()) {
            throw FailureKind.BAD_REPLY.because("Its reply is larger than max-reply-size.");
        }
    }

    private Mono<ObjectNode> readJson(Flux<byte[]> chunks) {
        ByteAccumulator body = new ByteAccumulator();
        return chunks.concatMap(
                        chunk -> {
                            body.add(ByteBuffer.wrap(chunk));
                            return limits.reserveBuffer(buffer, body.size());
                        },
                        0)
                .then(Mono.fromSupplier(body::take))
                .flatMap(json -> parse(json.length, () -> Json.MAPPER.createParser(json)))
                .switchIfEmpty(Mono.error(() -> FailureKind.BAD_REPLY.because("Its reply is not JSON-RPC.")));
    }

    private Flux<ObjectNode> readEvents(Flux<byte[]> chunks) {
        SseReader events = new SseReader(limits.maxBytes());
        return chunks.concatMap(
                        chunk -> limits.reserveBuffer(buffer, (long) events.unfinishedBytes() + chunk.length)
                                .thenMany(Flux.defer(() -> Flux.fromIterable(events.read(chunk))))
                                .concatMap(this::messageIn, 0)
                                .doOnComplete(() -> buffer.forceResize(events.unfinishedBytes())),
                        0)
                .concatWith(Flux.defer(() -> Flux.fromIterable(events.finish())).concatMap(this::messageIn, 0));
    }

    /** An event that holds no message, such as a comment or the empty one that opens a stream, is skipped. */
    private Flux<ObjectNode> messageIn(SseEvent event) {
        receivedBytes = endless ? 0 : receivedBytes;
        Mono<ObjectNode> parsed = event.hasData() ? parse(event.raw().length, event::parser) : Mono.empty();
        return parsed.doOnSuccess(message -> {
                    if (!endless && (message == null || !JsonRpc.isResponse(message))) {
                        notePosition(event);
                    }
                })
                .flux()
                // A listener's last message would otherwise stay charged until its next one.
                .doOnComplete(() -> {
                    if (endless) {
                        tree.forceResize(0);
                    }
                });
    }

    private Mono<ObjectNode> parse(int bytes, Supplier<JsonParser> json) {
        buffer.markFinished();
        return limits.reserveTree(tree, ParseMemoryBudget.costOf(bytes, JsonTokenCounter.count(json.get())))
                .then(Mono.fromSupplier(() -> parseOrMissing(json.get())))
                .ofType(ObjectNode.class)
                .filter(message -> message.has("method") || JsonRpc.isResponse(message));
    }

    private void notePosition(SseEvent event) {
        String text = new String(event.raw(), UTF_8);
        Matcher id = EVENT_ID.matcher(text);
        if (id.find()) {
            lastEventId = id.group(1);
        }
        Matcher retry = RETRY.matcher(text);
        if (retry.find()) {
            resumeDelay = Duration.ofMillis(Math.max(MIN_RESUME_MILLIS, Long.parseLong(retry.group(1))));
        }
    }

    private static JsonNode parseOrMissing(JsonParser parser) {
        try (parser) {
            return JsonTrees.parse(parser);
        } catch (JacksonException e) {
            return Json.MAPPER.missingNode();
        }
    }
}
