package io.drover.gateway.body;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

/** Tests the order in which the tasks of several keys run on one thread. */
class FairTaskRunnerTest {

    private final Queue<Runnable> thread = new ArrayDeque<>();
    private final FairTaskRunner runner = new FairTaskRunner(thread::add);
    private final List<String> results = new ArrayList<>();

    @Test
    void aKeyWaitsForOneTaskOfABusyKey() {
        List.of("a1", "a2", "a3").forEach(name -> submit("a", name));
        submit("b", "b1");

        runAll();

        assertThat(results).containsExactly("a1", "b1", "a2", "a3");
    }

    @Test
    void aFailedOrCancelledTaskDoesNotStopTheNext() {
        runner.<String>run("a", () -> {
                    throw new IllegalStateException("failed");
                })
                .subscribe(results::add, failure -> results.add(failure.getMessage()));
        runner.run("a", () -> results.add("cancelled")).subscribe().dispose();
        submit("a", "next");

        runAll();

        assertThat(results).containsExactly("failed", "next");
    }

    private void submit(String keyId, String result) {
        runner.run(keyId, () -> result).subscribe(results::add);
    }

    private void runAll() {
        while (!thread.isEmpty()) {
            thread.remove().run();
        }
    }
}
