package io.drover.store;

import io.drover.store.Redis.ScriptResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Collects the steps of an admission, such as a key's limits, the budgets and a provider's quota, so that one run of
 * {@code admit.lua} decides them all. Steps are decided in the order in which they were added. Each takes all of its claims
 * or none, and the first refusal ends the admission, while the steps before it stay granted.
 *
 * <p>In a cluster, claims in different partitions are taken in turn. Steps must be added by one thread.
 */
public final class RedisAdmission {
    /**
     * What one owner is asked for.
     *
     * @param kind the name of the claim's functions in the script
     * @param keys keys of one group
     * @param arguments is asked late, because the script may have to wait
     * @param giveBack undoes the claim, given the replica's name, if its step is then refused in another partition
     */
    public record Claim(
            String kind, List<RedisKey> keys, Supplier<List<String>> arguments, Consumer<String> giveBack) {}

    /** @param claim the index of the refused claim in its step */
    public record Refusal(int claim, String reason, long waitMillis) {}

    /**
     * @param replica the name under which this replica holds what the step was granted
     * @param refusal null if the step was granted
     */
    public record Decision(String replica, @Nullable Refusal refusal) {}

    private record Entry(int step, int indexInStep, Claim claim) {
        String group() {
            return claim.keys().get(0).group();
        }
    }

    /** @param refusedStep the number of steps if none was refused */
    private record Outcome(Decision decision, int refusedStep) {}

    /** This bounds the time that one call spends on a Redis that is emptied again and again. */
    private static final int MAX_RESTORE_WAITS = 2;

    private static final int MAX_JOIN_ATTEMPTS = 3;

    private final RedisReplicaRegistrar registrar;
    private final RedisScript script;
    private final List<List<Entry>> steps = new ArrayList<>(3);
    private boolean dependsOnLeases;
    private @Nullable Mono<Outcome> sent;

    RedisAdmission(RedisReplicaRegistrar registrar, RedisScript script) {
        this.script = script;
        this.registrar = registrar;
    }

    /**
     * Adds a step. The admission is sent when the first of its results is subscribed to, and takes no more steps then. A
     * result is empty if Redis does not answer, and must not be subscribed to if an earlier step was refused. Otherwise it
     * must be, because what it grants would never be released.
     *
     * @param needsLeases whether the decision depends on the leases of all replicas, and so must wait until they are restored
     */
    public Mono<Decision> add(List<Claim> claims, boolean needsLeases) {
        if (isSent()) {
            throw new IllegalStateException("The admission has been sent.");
        }
        int step = steps.size();
        List<Entry> entries = new ArrayList<>(claims.size());
        claims.forEach(claim -> entries.add(new Entry(step, entries.size(), claim)));
        steps.add(entries);
        dependsOnLeases |= needsLeases;
        return Mono.defer(this::sendOnce)
                .map(outcome -> step < outcome.refusedStep()
                        ? new Decision(outcome.decision().replica(), null)
                        : outcome.decision());
    }

    public boolean isSent() {
        return sent != null;
    }

    private Mono<Outcome> sendOnce() {
        if (sent == null) {
            sent = send(dependsOnLeases ? MAX_RESTORE_WAITS : 0, MAX_JOIN_ATTEMPTS)
                    .cache();
        }
        return sent;
    }

    private Mono<Outcome> send(int waitsLeft, int joinsLeft) {
        RedisSession session = registrar.current();
        if (session == null || joinsLeft == 0) {
            return Mono.empty();
        }
        if (waitsLeft > 0 && session.isRestoring()) {
            return Mono.delay(session.remainingRestoreTime()).flatMap(unused -> send(waitsLeft - 1, joinsLeft));
        }
        List<Entry> entries = new ArrayList<>();
        steps.forEach(step -> session.connections().split(step, Entry::group).forEach(entries::addAll));
        return sendFrom(0, entries, session, () -> {
            registrar.join(session, session.connections()).subscribe();
            return send(waitsLeft, joinsLeft - 1);
        });
    }

    /** Sends the entries from {@code start} on that are in one partition, and then the rest. */
    private Mono<Outcome> sendFrom(
            int start, List<Entry> entries, RedisSession session, Supplier<Mono<Outcome>> joinAndRetry) {
        if (start == entries.size()) {
            return Mono.just(new Outcome(new Decision(session.replica(), null), steps.size()));
        }
        RedisConnections connections = session.connections();
        int partition = connections.partitionOf(entries.get(start).group());
        List<String> keys = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        int end = start;
        for (; end < entries.size() && connections.partitionOf(entries.get(end).group()) == partition; end++) {
            Claim claim = entries.get(end).claim();
            claim.keys().forEach(key -> keys.add(key.name()));
            arguments.add(Integer.toString(entries.get(end).step()));
            arguments.add(claim.kind());
            arguments.addAll(claim.arguments().get());
        }
        int next = end;
        return registrar.run(session, partition, script, keys, arguments).flatMap(result -> {
            if (result.values().isEmpty()) {
                return sendFrom(next, entries, session, joinAndRetry);
            }
            return result.values().equals(RedisReplicaRegistrar.UNKNOWN_REPLICA)
                    ? joinAndRetry.get()
                    : Mono.just(refuse(start, entries, result));
        });
    }

    private static Outcome refuse(int start, List<Entry> entries, ScriptResult result) {
        List<String> values = result.values();
        Entry refused = entries.get(start + Integer.parseInt(values.get(0)));
        entries.subList(0, start).stream()
                .filter(taken -> taken.step() == refused.step())
                .forEach(taken -> taken.claim().giveBack().accept(result.replica()));
        Refusal refusal = new Refusal(refused.indexInStep(), values.get(1), Long.parseLong(values.get(2)));
        return new Outcome(new Decision(result.replica(), refusal), refused.step());
    }
}
