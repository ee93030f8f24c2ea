package io.drover.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.ReplyScanner;
import io.drover.gateway.body.ByteAccumulator;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.Reply;
import io.drover.limits.MemoryBudget;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Gathers a reply that is not a stream: an answer, or an error. */
final class WholeReplyReader implements ReplyReader {
    /** An error page may be of any length, and its beginning says enough. */
    private static final int LONGEST_ERROR = 256 * 1024;

    /** Joining the pieces of a smaller reply takes too little to count. */
    private static final int LARGE = 256 * 1024;

    private final ProviderExchange exchange;
    private final Attempt attempt;
    private final ReplyScanner scanner;
    private final int status;
    private final @Nullable Duration retryAfter;
    private final long declared;
    private final ByteAccumulator blocks = new ByteAccumulator();

    /** @param declared the reply's length; negative if it is not known */
    WholeReplyReader(
            ProviderExchange exchange,
            Attempt attempt,
            ReplyScanner scanner,
            int status,
            long declared,
            @Nullable Duration retryAfter) {
        this.exchange = exchange;
        this.attempt = attempt;
        this.scanner = scanner;
        this.status = status;
        this.declared = declared;
        this.retryAfter = retryAfter;
    }

    @Override
    public void read(byte[] bytes) {
        blocks.add(ByteBuffer.wrap(bytes));
        long size = blocks.size();
        scanner.onPartialBody(size);
        if (status / 100 != 2 && size > LONGEST_ERROR) {
            end();
            return;
        }
        if (size > attempt.call().snapshot().settings().maxReplySize().toBytes()) {
            throw FailureKind.BAD_REPLY.because("Its reply is larger than max-reply-size.");
        }
        exchange.holds(size, declared < 0 ? MemoryBudget.UNKNOWN_SIZE : declared - size);
        exchange.pause(false);
    }

    @Override
    public void end() {
        long size = blocks.size();
        exchange.finish(size, () -> exchange.unpack(size < LARGE ? 0 : size, () -> judge(blocks.take())));
    }

    @Override
    public void abort(CallFailure failure) {
        blocks.clear();
    }

    private void judge(byte[] body) {
        // A model's reply that is cut or empty has been paid for. A web page that came with status 200 has not.
        attempt.response().setChargeable(status / 100 == 2 && !isMarkup(body));
        if (status / 100 != 2 || !scanner.onWholeReply(body)) {
            // A reply can fail after the model has written some of it, and then says how much.
            attempt.response()
                    .setChargeable(scanner.reportedUsage()
                            .filter(usage -> usage.output() > 0)
                            .isPresent());
            throw attempt.target()
                    .provider()
                    .classifyError(attempt.request().dialect(), status, new String(body, UTF_8), retryAfter);
        }
        exchange.unpack(attempt.translator().costOfWhole(body), () -> {
            attempt.response().setReply(new Reply.Whole(attempt.translator().whole(body)));
            attempt.end(null);
            exchange.ready();
        });
    }

    private static boolean isMarkup(byte[] body) {
        return new String(body, 0, Math.min(body.length, 16), UTF_8)
                .stripLeading()
                .startsWith("<");
    }
}
