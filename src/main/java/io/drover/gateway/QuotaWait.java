package io.drover.gateway;

import static java.util.Objects.requireNonNull;

import io.drover.conversation.CallFailure;
import io.drover.conversation.Failure;
import io.drover.gateway.call.Call;
import io.drover.limits.Grant;
import io.drover.limits.WaitLine;
import io.drover.resilience.Fleet;
import io.drover.resilience.Itinerary;
import io.drover.resilience.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;

/** A call's place in the lines of all its targets that have no room. The first to have some serves it. */
final class QuotaWait implements Disposable {
    private final Call call;
    private final Fleet fleet;
    private final Itinerary.Queue queue;
    private final BiConsumer<Target, Grant.Lease> onTurn;
    private final BiConsumer<Target, CallFailure> onFull;
    private final Runnable onTimeout;
    private final WaitLine.Ticket ticket;
    private final List<WaitLine> lines = new ArrayList<>();
    private @Nullable Disposable timeout;
    private boolean over;

    QuotaWait(
            Call call,
            Fleet fleet,
            Itinerary.Queue queue,
            BiConsumer<Target, Grant.Lease> onTurn,
            BiConsumer<Target, CallFailure> onFull,
            Runnable onTimeout) {
        this.call = call;
        this.fleet = fleet;
        this.queue = queue;
        this.onTurn = onTurn;
        this.onFull = onFull;
        this.onTimeout = onTimeout;
        this.ticket = new WaitLine.Ticket(
                queue.since(),
                call.priority(),
                call.resilience().queueTimeout(),
                call.outline().inputTokens());
    }

    /** None of the three callbacks runs before this has returned. */
    QuotaWait begin(Instant now) {
        call.queued(true);
        for (Target target : queue.targets()) {
            WaitLine line = fleet.quota(target, call.endpoint().operation()).line();
            if (line.join(ticket, lease -> call.channel().eventLoop().execute(() -> served(target, lease)))) {
                lines.add(line);
            }
        }
        Duration patience = Collections.min(List.of(Duration.between(now, queue.until()), call.timeLeft()));
        timeout = call.after(lines.isEmpty() ? Duration.ZERO : patience.plusMillis(1), () -> {
            dispose();
            if (lines.isEmpty()) {
                queue.targets()
                        .forEach(target -> onFull.accept(
                                target, Failure.QUEUE_FULL.because("Too many calls are waiting for its quota.")));
            } else {
                onTimeout.run();
            }
        });
        return this;
    }

    private void served(Target target, Grant.Lease lease) {
        if (over) {
            lease.release(0);
        } else {
            dispose();
            onTurn.accept(target, lease);
        }
    }

    @Override
    public void dispose() {
        if (!over) {
            over = true;
            call.queued(false);
            ticket.close();
            lines.forEach(line -> line.leave(ticket));
            requireNonNull(timeout).dispose();
        }
    }
}
