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

/** Queues a call at all of its targets that are out of quota. The first target that grants quota gets the call. */
final class QueuedQuotaRequest implements Disposable {
    private final Call call;
    private final DeploymentRegistry deployments;
    private final FailoverPolicy.Queue step;
    private final BiConsumer<Target, LimitDecision.Lease> onGranted;
    private final BiConsumer<Target, CallFailure> onQueueFull;
    private final Runnable onTimeout;
    private final PriorityWaitQueue.Ticket ticket;
    private final List<PriorityWaitQueue> joinedQueues = new ArrayList<>();
    private @Nullable Disposable timeout;
    private boolean disposed;

    QueuedQuotaRequest(
            Call call,
            DeploymentRegistry deployments,
            FailoverPolicy.Queue step,
            BiConsumer<Target, LimitDecision.Lease> onGranted,
            BiConsumer<Target, CallFailure> onQueueFull,
            Runnable onTimeout) {
        this.call = call;
        this.deployments = deployments;
        this.step = step;
        this.onGranted = onGranted;
        this.onQueueFull = onQueueFull;
        this.onTimeout = onTimeout;
        this.ticket = new PriorityWaitQueue.Ticket(
                step.since(),
                call.priority(),
                call.resilience().queueTimeout(),
                call.summary().inputTokens());
    }

    /** Joins the queues. None of the three callbacks runs before this method has returned. */
    QueuedQuotaRequest enqueue(Instant now) {
        call.attempts().setQueued(true);
        for (Target target : step.targets()) {
            PriorityWaitQueue waitQueue =
                    deployments.quota(target, call.endpoint().operation()).queue();
            if (waitQueue.enqueue(
                    ticket, lease -> call.scope().eventLoop().execute(() -> handleGrant(target, lease)))) {
                joinedQueues.add(waitQueue);
            }
        }
        Duration maxWait = Collections.min(List.of(Duration.between(now, step.until()), call.timeLeft()));
        timeout = call.scope().schedule(joinedQueues.isEmpty() ? Duration.ZERO : maxWait.plusMillis(1), () -> {
            dispose();
            if (joinedQueues.isEmpty()) {
                step.targets()
                        .forEach(target -> onQueueFull.accept(
                                target, FailureKind.QUEUE_FULL.because("Too many calls are waiting for its quota.")));
            } else {
                onTimeout.run();
            }
        });
        return this;
    }

    private void handleGrant(Target target, LimitDecision.Lease lease) {
        if (disposed) {
            lease.release(0);
        } else {
            dispose();
            onGranted.accept(target, lease);
        }
    }

    @Override
    public void dispose() {
        if (!disposed) {
            disposed = true;
            call.attempts().setQueued(false);
            ticket.close();
            joinedQueues.forEach(waitQueue -> waitQueue.remove(ticket));
            requireNonNull(timeout).dispose();
        }
    }
}
