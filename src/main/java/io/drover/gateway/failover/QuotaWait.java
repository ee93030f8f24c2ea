package io.drover.gateway.failover;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.gateway.call.Call;
import io.drover.limits.LimitDecision;
import io.drover.limits.PriorityWaitQueue;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.FailoverPolicy;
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
    private final DeploymentRegistry deployments;
    private final FailoverPolicy.Queue queue;
    private final BiConsumer<Target, LimitDecision.Lease> onTurn;
    private final BiConsumer<Target, CallFailure> onFull;
    private final Runnable onTimeout;
    private final PriorityWaitQueue.Ticket ticket;
    private final List<PriorityWaitQueue> lines = new ArrayList<>();
    private @Nullable Disposable timeout;
    private boolean over;

    QuotaWait(
            Call call,
            DeploymentRegistry deployments,
            FailoverPolicy.Queue queue,
            BiConsumer<Target, LimitDecision.Lease> onTurn,
            BiConsumer<Target, CallFailure> onFull,
            Runnable onTimeout) {
        this.call = call;
        this.deployments = deployments;
        this.queue = queue;
        this.onTurn = onTurn;
        this.onFull = onFull;
        this.onTimeout = onTimeout;
        this.ticket = new PriorityWaitQueue.Ticket(
                queue.since(),
                call.priority(),
                call.resilience().queueTimeout(),
                call.summary().inputTokens());
    }

    /** None of the three callbacks runs before this has returned. */
    QuotaWait begin(Instant now) {
        call.attempts().setQueued(true);
        for (Target target : queue.targets()) {
            PriorityWaitQueue line =
                    deployments.quota(target, call.endpoint().operation()).queue();
            if (line.enqueue(ticket, lease -> call.scope().eventLoop().execute(() -> served(target, lease)))) {
                lines.add(line);
            }
        }
        Duration patience = Collections.min(List.of(Duration.between(now, queue.until()), call.timeLeft()));
        timeout = call.scope().schedule(lines.isEmpty() ? Duration.ZERO : patience.plusMillis(1), () -> {
            dispose();
            if (lines.isEmpty()) {
                queue.targets()
                        .forEach(target -> onFull.accept(
                                target, FailureKind.QUEUE_FULL.because("Too many calls are waiting for its quota.")));
            } else {
                onTimeout.run();
            }
        });
        return this;
    }

    private void served(Target target, LimitDecision.Lease lease) {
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
            call.attempts().setQueued(false);
            ticket.close();
            lines.forEach(line -> line.remove(ticket));
            requireNonNull(timeout).dispose();
        }
    }
}
