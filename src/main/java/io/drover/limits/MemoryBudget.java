package io.drover.limits;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;
import reactor.core.scheduler.Schedulers;

/**
 * Counts the bytes that calls hold in memory, and shares a limit out between their keys.
 *
 * <p>A hold is charged only for what it has, but it may grow only while the rest that it expects would fit too. So the
 * hold that grew last can always finish, and a caller who declares a large body and never sends it delays nobody else.
 */
public final class MemoryBudget {

    /**
     * @param totalBytes for all keys together
     * @param perKeyBytes for one key
     * @param reserveBytes beyond {@code total}, for small holds that find no other room
     * @param maxReserveHoldBytes the largest hold that may use the reserve
     * @param waitTimeout how long one hold may wait for room, over its whole life
     */
    public record Bounds(
            long totalBytes, long perKeyBytes, long reserveBytes, long maxReserveHoldBytes, Duration waitTimeout) {}

    private record Waiter(long bytes, long expected, MonoSink<Void> granted) {
        long knownExpectedBytes() {
            return Math.max(0, expected);
        }
    }

    /** What one key holds, or all keys together. */
    private static final class PoolUsage {
        long main;
        long reserve;
        int waiters;

        /** The unfinished holds of unknown length, in the order in which they became large. */
        final Set<Hold> unsized = new LinkedHashSet<>(0);
    }

    private enum Pool {
        MAIN,
        RESERVE
    }

    /**
     * In place of the bytes that a hold expects, where nobody knows. A key's first such hold may use all of its room, and
     * the others leave a quarter of it free, so that they cannot all get stuck halfway.
     */
    public static final long UNKNOWN_SIZE = -1;

    /** Each waiter has a read or two of its connection in network buffers, which are not counted. */
    private static final int MAX_WAITERS = 1024;

    /** A key may always hold this much, since its connection alone costs more. */
    private static final long GUARANTEED_BYTES_PER_KEY = 16 * 1024;

    /** Long enough for a younger upload that is making progress to finish by itself. */
    private static final long EVICT_AFTER_MILLIS = 2000;

    private static final Comparator<Hold> OLDEST_FIRST = Comparator.comparingLong(hold -> hold.serial);

    private final String refusal;
    private final Supplier<Bounds> bounds;
    private final AtomicLong serials = new AtomicLong();
    private final PoolUsage all = new PoolUsage();
    private final Map<String, PoolUsage> byKey = new HashMap<>();
    private final NavigableMap<Hold, Waiter> waiters = new TreeMap<>(OLDEST_FIRST);
    private final NavigableMap<Hold, Runnable> evictable = new TreeMap<>(OLDEST_FIRST);
    private volatile long heldBytes;

    /** @param refusal what a caller is told when there is no room */
    public MemoryBudget(String refusal, Supplier<Bounds> bounds) {
        this.refusal = refusal;
        this.bounds = bounds;
    }

    /** An empty hold, which must be closed once it has been given a size. */
    public Hold open(String keyId) {
        return new Hold(keyId);
    }

    public long heldBytes() {
        return heldBytes;
    }

    public Bounds bounds() {
        return bounds.get();
    }

    public CallFailure refusal() {
        return FailureKind.OVERLOADED.because(refusal);
    }

    /** Whether the key has less than {@code bytes} of its share left. */
    public synchronized boolean isShortOf(String keyId, long bytes) {
        PoolUsage own = byKey.get(keyId);
        return own != null && own.main + bytes > bounds().perKeyBytes();
    }

    /** The bytes of one body, reply or tree. Once it is closed, it counts nothing. */
    public final class Hold implements AutoCloseable {
        private final long serial = serials.incrementAndGet();
        private final String keyId;
        private Pool pool = Pool.MAIN;
        private volatile long bytes;
        private volatile long waitedNanos;
        private boolean closed;

        private Hold(String keyId) {
            this.keyId = keyId;
        }

        /**
         * Returns false, and changes nothing, if there is no room now.
         *
         * @param expected how much more it will need before it can finish, or {@link #UNKNOWN_SIZE}
         */
        public boolean tryResize(long size, long expected) {
            if (size <= bytes && expected == 0) {
                forceResize(size);
                return true;
            }
            synchronized (MemoryBudget.this) {
                Pool found = placeFor(this, size, expected, 0, 0);
                if (found != null) {
                    move(this, found, size);
                }
                if (expected == UNKNOWN_SIZE && bytes > GUARANTEED_BYTES_PER_KEY) {
                    Objects.requireNonNull(byKey.get(keyId)).unsized.add(this);
                }
                return found != null;
            }
        }

        /**
         * Like {@link #tryResize}, but waits for room and fails if none comes.
         *
         * @param loop where it ends if it had to wait, since room is granted in the midst of another call's clean-up
         */
        public Mono<Void> resize(long size, long expected, Executor loop) {
            return Mono.defer(() -> tryResize(size, expected)
                    ? Mono.empty()
                    : Mono.<Void>create(granted -> enqueue(this, new Waiter(size, expected, granted)))
                            .timeout(
                                    Duration.ofNanos(
                                            Math.max(1, bounds().waitTimeout().toNanos() - waitedNanos)),
                                    Mono.error(MemoryBudget.this::refusal))
                            .publishOn(Schedulers.fromExecutor(loop)));
        }

        /** For bytes that are in memory already and cannot be refused. Past the limit, they make other holds wait. */
        public void forceResize(long size) {
            if (size == bytes) {
                return;
            }
            boolean freed;
            synchronized (MemoryBudget.this) {
                freed = size < bytes && !waiters.isEmpty();
                move(this, size < bytes ? pool : Pool.MAIN, size);
            }
            if (freed) {
                grantWaiters();
            }
        }

        /**
         * Marks the hold as unfinished, so that an older one that it blocks can have it ended.
         *
         * @param evict closes the hold soon, and may be run on any thread; absent to take the mark away
         */
        public void onEviction(@Nullable Runnable evict) {
            synchronized (MemoryBudget.this) {
                if (evict == null || closed) {
                    evictable.remove(this);
                } else {
                    evictable.put(this, evict);
                }
            }
        }

        /** The hold will not grow any more. */
        public void markFinished() {
            synchronized (MemoryBudget.this) {
                evictable.remove(this);
                PoolUsage own = byKey.get(keyId);
                if (own != null) {
                    own.unsized.remove(this);
                }
            }
        }

        @Override
        public void close() {
            synchronized (MemoryBudget.this) {
                closed = true;
                markFinished();
            }
            forceResize(0);
        }
    }

    /** Where the hold could have this size, if the bytes that were promised to others were taken too. */
    private @Nullable Pool placeFor(Hold hold, long bytes, long expected, long promisedInAll, long promisedToKey) {
        Bounds limits = bounds();
        PoolUsage own = byKey.get(hold.keyId);
        long size = bytes + Math.max(0, expected);
        boolean follows = expected == UNKNOWN_SIZE
                && bytes > GUARANTEED_BYTES_PER_KEY
                && own != null
                && !own.unsized.isEmpty()
                && own.unsized.iterator().next().serial != hold.serial;
        long wanted = follows ? size + limits.perKeyBytes() / 4 : size;
        long inMain = hold.pool == Pool.MAIN ? hold.bytes : 0;
        long ownMain = own == null ? 0 : own.main - inMain;
        if (ownMain + promisedToKey + wanted <= limits.perKeyBytes()
                && all.main - inMain + promisedInAll + wanted <= limits.totalBytes()) {
            return Pool.MAIN;
        }
        // A key gets a quarter of what is left of the reserve, so some is always left for the next key. The size counts
        // twice, so that the key's own smaller calls still fit after its larger ones have stopped fitting.
        long inReserve = hold.bytes - inMain;
        long ownReserve = own == null ? 0 : own.reserve - inReserve;
        boolean fits = ownReserve + size <= GUARANTEED_BYTES_PER_KEY
                || ownReserve + 2 * size <= (limits.reserveBytes() - all.reserve + inReserve) / 4;
        return size <= limits.maxReserveHoldBytes() && fits ? Pool.RESERVE : null;
    }

    private void move(Hold hold, Pool place, long size) {
        PoolUsage own = byKey.computeIfAbsent(hold.keyId, unused -> new PoolUsage());
        add(own, hold.pool, -hold.bytes);
        hold.pool = place;
        hold.bytes = hold.closed ? 0 : size;
        add(own, place, hold.bytes);
        heldBytes = all.main + all.reserve;
        forgetIfIdle(hold.keyId, own);
    }

    private void add(PoolUsage own, Pool place, long bytes) {
        if (place == Pool.MAIN) {
            own.main += bytes;
            all.main += bytes;
        } else {
            own.reserve += bytes;
            all.reserve += bytes;
        }
    }

    private void forgetIfIdle(String keyId, PoolUsage own) {
        if (own.main == 0 && own.reserve == 0 && own.waiters == 0) {
            byKey.remove(keyId);
        }
    }

    private void enqueue(Hold hold, Waiter waiter) {
        if (!addWaiter(hold, waiter)) {
            waiter.granted().error(refusal());
            return;
        }
        long since = System.nanoTime();
        Disposable review = Schedulers.parallel()
                .schedulePeriodically(
                        () -> review(hold), EVICT_AFTER_MILLIS, EVICT_AFTER_MILLIS, TimeUnit.MILLISECONDS);
        waiter.granted().onDispose(() -> {
            review.dispose();
            synchronized (this) {
                hold.waitedNanos += System.nanoTime() - since;
                removeWaiter(hold, waiter);
            }
        });
        // Room may have come since the hold last asked for it.
        grantWaiters();
    }

    private synchronized boolean addWaiter(Hold hold, Waiter waiter) {
        PoolUsage own = byKey.computeIfAbsent(hold.keyId, unused -> new PoolUsage());
        // One key gets at most half of the places that the other keys have left.
        if (own.waiters >= MAX_WAITERS - waiters.size()) {
            forgetIfIdle(hold.keyId, own);
            return false;
        }
        own.waiters++;
        waiters.put(hold, waiter);
        return true;
    }

    private void removeWaiter(Hold hold, Waiter waiter) {
        if (waiters.remove(hold, waiter)) {
            PoolUsage own = Objects.requireNonNull(byKey.get(hold.keyId));
            own.waiters--;
            forgetIfIdle(hold.keyId, own);
        }
    }

    /** Wakes only as many as can finish together. Otherwise all would take a little, and the room would fill with parts. */
    private void grantWaiters() {
        List<Waiter> granted = new ArrayList<>();
        synchronized (this) {
            long promised = 0;
            Map<String, Long> promisedByKey = new HashMap<>();
            for (Hold hold : List.copyOf(waiters.keySet())) {
                Waiter waiter = Objects.requireNonNull(waiters.get(hold));
                Pool place = placeFor(
                        hold, waiter.bytes(), waiter.expected(), promised, promisedByKey.getOrDefault(hold.keyId, 0L));
                if (place != null) {
                    move(hold, place, waiter.bytes());
                    removeWaiter(hold, waiter);
                    promised += waiter.knownExpectedBytes();
                    promisedByKey.merge(hold.keyId, waiter.knownExpectedBytes(), Long::sum);
                    granted.add(waiter);
                }
            }
        }
        granted.forEach(waiter -> waiter.granted().success());
    }

    private void review(Hold hold) {
        List<Runnable> evictions;
        boolean oldest;
        synchronized (this) {
            Waiter waiter = waiters.get(hold);
            oldest = waiter != null && waiters.firstKey().serial == hold.serial;
            evictions = waiter == null || hold.bytes == 0 ? List.of() : evictionsFor(hold, waiter);
        }
        evictions.forEach(Runnable::run);
        // The bounds may have grown, and nothing else reports that.
        if (oldest) {
            grantWaiters();
        }
    }

    /**
     * The younger unfinished holds that must end for this one to finish, youngest first. There are none if it would fit
     * once the finished holds have gone, since those go by themselves, or if ending them all would not be enough.
     */
    private List<Runnable> evictionsFor(Hold hold, Waiter waiter) {
        Bounds limits = bounds();
        long missingInAll = waiter.bytes() + waiter.knownExpectedBytes() - limits.totalBytes();
        long missingForKey = waiter.bytes() + waiter.knownExpectedBytes() - limits.perKeyBytes();
        for (Hold other : evictable.keySet()) {
            if (other.serial != hold.serial && other.pool == Pool.MAIN) {
                missingInAll += other.bytes;
                missingForKey += other.keyId.equals(hold.keyId) ? other.bytes : 0;
            }
        }
        List<Hold> victims = new ArrayList<>();
        for (Hold younger : evictable.tailMap(hold, false).descendingKeySet()) {
            boolean sameKey = younger.keyId.equals(hold.keyId);
            if (younger.pool == Pool.MAIN
                    && younger.bytes > 0
                    && (missingInAll > 0 || (sameKey && missingForKey > 0))) {
                victims.add(younger);
                missingInAll -= younger.bytes;
                missingForKey -= sameKey ? younger.bytes : 0;
            }
        }
        return missingInAll > 0 || missingForKey > 0
                ? List.of()
                : victims.stream().map(evictable::get).toList();
    }
}
