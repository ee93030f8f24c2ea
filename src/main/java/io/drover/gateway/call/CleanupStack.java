package io.drover.gateway.call;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Steps that each run exactly once, in reverse order. A step that fails is logged and does not stop the others. */
final class CleanupStack {
    private static final Logger log = LoggerFactory.getLogger(CleanupStack.class);

    private final Deque<Runnable> steps = new ArrayDeque<>(8);
    private boolean started;

    /** Adds a step, or runs it at once if the clean-up has already started. */
    void add(Runnable step) {
        if (started) {
            runLoggingErrors(step);
        } else {
            steps.push(step);
        }
    }

    void run() {
        started = true;
        while (!steps.isEmpty()) {
            runLoggingErrors(steps.pop());
        }
    }

    private static void runLoggingErrors(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            log.error("A clean-up step failed", e);
        }
    }
}
