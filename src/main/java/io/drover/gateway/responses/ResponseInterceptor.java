package io.drover.gateway.responses;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.drover.common.Dialect;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import io.drover.limits.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Shows a call's finished response to a step that may change it, and holds back the end of the reply until that is done. */
final class ResponseInterceptor {
    private static final String ITEM_DONE = "response.output_item.done";

    private final Function<byte[], Mono<byte[]>> step;
    private final MemoryBudget.Hold memory;

    /** Some servers leave the items out of the last event. These are the events that had them. */
    private final List<SseEvent> itemEvents = new ArrayList<>();

    private final List<SseEvent> ending = new ArrayList<>();
    private long itemBytes;

    private ResponseInterceptor(Function<byte[], Mono<byte[]>> step, MemoryBudget.Hold memory) {
        this.step = step;
        this.memory = memory;
    }

    /** Runs the step on a whole reply now, or wraps a stream so that it runs at the end. The call must have its reply. */
    static Mono<Void> intercept(Call call, MemoryBudget replyMemory, Function<byte[], Mono<byte[]>> step) {
        if (!(call.response().reply() instanceof Reply.Streamed stream)) {
            return step.apply(((Reply.Whole) call.response().reply()).body())
                    .doOnNext(response -> call.response().replaceReply(new Reply.Whole(response)))
                    .then();
        }
        ResponseInterceptor interceptor =
                new ResponseInterceptor(step, replyMemory.open(call.caller().keyId()));
        call.scope().onClose(interceptor.memory::close);
        boolean isTranslated =
                requireNonNull(call.attempts().winner()).request().dialect() != Dialect.RESPONSES;
        long maxItemBytes =
                isTranslated ? 0 : call.snapshot().settings().maxReplySize().toBytes();
        Flux<List<SseEvent>> events = stream.events()
                .doOnNext(group -> interceptor.keepItems(group, maxItemBytes))
                .concatWith(
                        Mono.defer(() -> interceptor.end(stream.ending().get())).then(Mono.empty()));
        call.response().replaceReply(new Reply.Streamed(events, () -> interceptor.ending));
        return Mono.empty();
    }

    private void keepItems(List<SseEvent> events, long maxBytes) {
        for (SseEvent event : events) {
            if (event.name().equals(ITEM_DONE) && itemBytes < maxBytes) {
                itemEvents.add(event);
                itemBytes += event.raw().length;
                memory.forceResize(itemBytes);
            }
        }
    }

    private Mono<Void> end(List<SseEvent> events) {
        ending.addAll(events);
        SseEvent last = events.isEmpty() ? null : events.get(events.size() - 1);
        if (last == null) {
            return Mono.empty();
        }
        LazyJsonObject event = dataOf(last);
        byte[] sent = event.getBytes("response");
        byte[] response = withItems(sent);
        return step.apply(response)
                .filter(changed -> changed != response)
                .doOnNext(changed -> {
                    event.setBytes("response", changed);
                    ending.set(ending.size() - 1, SseEvent.of(last.name(), event.toBytes()));
                })
                .then();
    }

    private byte[] withItems(byte[] response) {
        LazyJsonObject edited = new LazyJsonObject(response);
        if (itemEvents.isEmpty() || edited.getBytes("output").length > "null".length()) {
            return response;
        }
        edited.setBytes(
                "output",
                ResponsesItems.join(itemEvents.stream()
                        .map(event -> dataOf(event).getBytes("item"))
                        .toList()));
        return edited.toBytes();
    }

    private static LazyJsonObject dataOf(SseEvent event) {
        return new LazyJsonObject(event.data().getBytes(UTF_8));
    }
}
