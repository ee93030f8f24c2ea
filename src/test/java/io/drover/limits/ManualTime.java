package io.drover.limits;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.scheduler.Scheduler;

/** A clock and a scheduler that move only when a test advances them. */
public final class ManualTime extends Clock implements Scheduler {

    private record ScheduledTask(Instant at, Runnable task) {}

    private final Queue<ScheduledTask> tasks = new PriorityQueue<>(Comparator.comparing(ScheduledTask::at));
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");

    /** Advances the time, and runs each task that falls due on the way at its own time. */
    public void advance(long millis) {
        Instant end = now.plusMillis(millis);
        while (!tasks.isEmpty() && !tasks.element().at().isAfter(end)) {
            ScheduledTask scheduled = tasks.remove();
            now = scheduled.at();
            scheduled.task().run();
        }
        now = end;
    }

    int scheduledTaskCount() {
        return tasks.size();
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public long now(TimeUnit unit) {
        return unit.convert(millis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
        ScheduledTask scheduled = new ScheduledTask(now.plusNanos(unit.toNanos(delay)), task);
        tasks.add(scheduled);
        return () -> tasks.remove(scheduled);
    }

    @Override
    public Disposable schedule(Runnable task) {
        return schedule(task, 0, TimeUnit.MILLISECONDS);
    }

    @Override
    public Worker createWorker() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
