package io.drover.limits;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks how a memory budget is shared between holds and keys. */
class MemoryBudgetTest {
    private static final long KB = 1024;

    private final MemoryBudget budget = new MemoryBudget(
            "No room.",
            () -> new MemoryBudget.Bounds(2048 * KB, 1024 * KB, 4096 * KB, 64 * KB, Duration.ofSeconds(10)));

    @Test
    void whatAHoldExpectsHoldsOnlyItselfBack() {
        assertThat(budget.open("a").tryResize(1, 1023 * KB)).isTrue();
        assertThat(budget.open("a").tryResize(1000 * KB, 0)).isTrue();

        assertThat(budget.open("a").tryResize(1, 100 * KB)).isFalse();
        assertThat(budget.heldBytes()).isEqualTo(1000 * KB + 1);
    }

    @Test
    void howeverManyKeysFillTheReserveAnotherKeysSmallCallFits() {
        for (int key = 0; key < 100; key++) {
            while (budget.open("greedy-" + key).tryResize(8 * KB, 0)) {
                assertThat(budget.heldBytes()).isLessThan(8192 * KB);
            }
        }

        assertThat(budget.open("other").tryResize(10 * KB, 0)).isTrue();
    }

    @Test
    void holdsOfUnknownLengthLeaveMemoryForTheFirstOfThemToFinish() {
        List<MemoryBudget.Hold> holds =
                Stream.generate(() -> budget.open("a")).limit(8).toList();
        for (long size = 70 * KB; size <= 300 * KB; size += 10 * KB) {
            assertThat(holds.get(0).tryResize(size, MemoryBudget.UNKNOWN_SIZE)).isTrue();
            for (MemoryBudget.Hold follower : holds.subList(1, 8)) {
                follower.tryResize(size, MemoryBudget.UNKNOWN_SIZE);
            }
        }

        assertThat(budget.heldBytes()).isLessThanOrEqualTo(1024 * KB);
    }

    @Test
    void onlyAsManyWaitersAreWokenAsCanFinishAndTheOldestFirst() {
        MemoryBudget.Hold full = budget.open("a");
        full.forceResize(1024 * KB);
        List<CompletableFuture<Void>> waits = waitersOf("a", 3);

        full.close();

        assertThat(waits).extracting(CompletableFuture::isDone).containsExactly(true, true, false);
        waits.forEach(wait -> wait.cancel(true));
    }

    @Test
    void oneKeyCannotTakeEveryPlaceInTheQueue() {
        budget.open("a").forceResize(2048 * KB);
        List<CompletableFuture<Void>> waits = waitersOf("a", 1024);

        assertThat(waits)
                .filteredOn(CompletableFuture::isCompletedExceptionally)
                .hasSize(512);
        waits.addAll(waitersOf("b", 1));
        assertThat(waits.get(1024)).isNotDone();
        waits.forEach(wait -> wait.cancel(true));
    }

    private List<CompletableFuture<Void>> waitersOf(String keyId, int count) {
        List<CompletableFuture<Void>> waits = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            waits.add(budget.open(keyId).resize(KB, 400 * KB, Runnable::run).toFuture());
        }
        return waits;
    }
}
