package io.drover.gateway.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.Dialect;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import io.drover.limits.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Shows a call's finished response to a step that may change it, and holds back the end of the reply until that is done. */
final class ResponseInterceptor {
    private static final String ITEM_DONE = "response.output_item.done";
    private static final Set<String> OPENING_EVENTS = Set.of("response.created", "response.in_progress");

    private final Call call;
    private final ParseMemoryBudget parseMemory;
    private final Function<byte[], Mono<byte[]>> step;
    private final boolean isRequired;
    private final MemoryBudget.Hold memory;

    /** Some servers leave the items out of the last event. These are the events that had them. */
    private final List<SseEvent> itemEvents = new ArrayList<>();

    private final List<SseEvent> ending = new ArrayList<>();
    private long itemBytes;

    /** @param isRequired whether the call fails if the step does, or if there is no memory for it */
    ResponseInterceptor(
            Call call,
            MemoryBudget replyMemory,
            ParseMemoryBudget parseMemory,
            Function<byte[], Mono<byte[]>> step,
            boolean isRequired) {
        this.call = call;
        this.memory = replyMemory.open(call.caller().keyId());
        this.parseMemory = parseMemory;
        this.step = step;
        this.isRequired = isRequired;
        call.scope().onClose(memory::close);
    }

    /**
     * Runs the step on a whole reply now, or wraps a stream so that it runs at the end. The call must have its reply.
     *
     * @param openingEdit changes the response in the opening events of a stream that is translated or comes from the reply cache
     */
    Mono<Void> intercept(UnaryOperator<byte[]> openingEdit) {
        if (!(call.response().reply() instanceof Reply.Streamed stream)) {
            byte[] reply = ((Reply.Whole) call.response().reply()).body();
            return run(
                    reply.length,
                    () -> step.apply(reply)
                            .doOnNext(response -> call.response().replaceReply(new Reply.Whole(response)))
                            .then());
        }
        Attempt winner = call.attempts().winner();
        boolean isProviders = winner != null && winner.request().dialect() == Dialect.RESPONSES;
        long maxItemBytes =
                isProviders ? call.snapshot().settings().maxReplySize().toBytes() : 0;
        Flux<List<SseEvent>> events = stream.events()
                .doOnNext(group -> keepItems(group, maxItemBytes))
                .map(group -> isProviders ? group : editOpening(group, openingEdit))
                .concatWith(Mono.defer(() -> {
                    ending.addAll(stream.ending().get());
                    return run(Math.max(itemBytes, SseEvent.sizeOf(ending)), this::endStream)
                            .then(Mono.empty());
                }));
        call.response().replaceReply(new Reply.Streamed(events, () -> ending));
        return Mono.empty();
    }

    private Mono<Void> run(long responseBytes, Supplier<Mono<Void>> work) {
        return Mono.defer(() -> parseMemory.withMemoryForCopies(call, responseBytes, work))
                .onErrorComplete(error -> !isRequired);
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

    private static List<SseEvent> editOpening(List<SseEvent> events, UnaryOperator<byte[]> edit) {
        return events.stream()
                .map(event -> OPENING_EVENTS.contains(event.name())
                        ? withResponse(event, edit.apply(dataOf(event).getBytes("response")))
                        : event)
                .toList();
    }

    private Mono<Void> endStream() {
        SseEvent last = ending.get(ending.size() - 1);
        byte[] response = withItems(dataOf(last).getBytes("response"));
        return step.apply(response)
                .filter(changed -> changed != response)
                .doOnNext(changed -> ending.set(ending.size() - 1, withResponse(last, changed)))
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

    private static SseEvent withResponse(SseEvent event, byte[] response) {
        LazyJsonObject data = dataOf(event);
        data.setBytes("response", response);
        return SseEvent.of(event.name(), data.toBytes());
    }

    private static LazyJsonObject dataOf(SseEvent event) {
        return new LazyJsonObject(event.data().getBytes(UTF_8));
    }
}
