package io.drover.gateway;

import io.drover.cache.CachedReply;
import io.drover.conversation.CallFailure;
import io.drover.conversation.Operation;
import io.drover.dialect.codec.Transcript;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.Reply;
import io.drover.limits.ByteBudget;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A copy of one reply on its way to the caller, for the cache. It gives up where the copy would not fit. */
final class Recording {
    private static final List<String> KEPT_HEADERS =
            List.of(Call.MODEL_HEADER, Call.PROVIDER_HEADER, Call.TASK_HEADER, "x-drover-dropped");

    private final Call call;
    private final ByteBudget inFlight;
    private final long largest;
    private final List<SseEvent> events = new ArrayList<>();
    private long held;
    private boolean givenUp;
    private @Nullable CachedReply complete;

    Recording(Call call, ByteBudget inFlight, long largest) {
        this.call = call;
        this.inFlight = inFlight;
        this.largest = largest;
    }

    /** Once the call has its reply. */
    void begin() {
        if (call.reply() instanceof Reply.Streamed stream) {
            call.reply(new Reply.Streamed(
                    stream.events().doOnNext(this::keep),
                    () -> ended(stream.ending().get())));
        } else if (call.reply() instanceof Reply.Whole whole
                && whole.body().length <= largest
                && call.winner() != null) {
            boolean cutShort = call.endpoint().operation() == Operation.GENERATE
                    && isCutShort(() -> Transcript.ofWhole(call.endpoint().dialect(), whole.body()));
            complete = cutShort ? null : new CachedReply(headers(), whole.body(), new byte[0]);
        }
    }

    /** Absent unless the reply was complete. */
    @Nullable
    CachedReply finish() {
        giveUp();
        return call.failure() == null ? complete : null;
    }

    private void keep(List<SseEvent> more) {
        long bytes = more.stream().mapToLong(event -> event.raw().length).sum();
        if (!givenUp
                && held + bytes <= largest
                && inFlight.tryHold(bytes, call.snapshot().settings().bytesInFlightLimit())) {
            held += bytes;
            events.addAll(more);
        } else {
            giveUp();
        }
    }

    private List<SseEvent> ended(List<SseEvent> ending) {
        if (!givenUp
                && !isCutShort(() -> {
                    Transcript transcript = new Transcript(call.endpoint().dialect());
                    transcript.see(events);
                    transcript.see(ending);
                    transcript.end();
                    return transcript;
                })) {
            complete = new CachedReply(headers(), joined(events), joined(ending));
        }
        return ending;
    }

    private void giveUp() {
        givenUp = true;
        events.clear();
        inFlight.release(held);
        held = 0;
    }

    private Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>(call.replyHeaders());
        headers.keySet().retainAll(KEPT_HEADERS);
        return headers;
    }

    /** A reply that cannot be read is still its caller's to judge. */
    private static boolean isCutShort(Supplier<Transcript> transcript) {
        try {
            return transcript.get().isCutShort();
        } catch (CallFailure unreadable) {
            return true;
        }
    }

    private static byte[] joined(List<SseEvent> events) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        events.forEach(event -> bytes.writeBytes(event.raw()));
        return bytes.toByteArray();
    }
}
