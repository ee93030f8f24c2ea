package io.drover.gateway.call;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Steps that run exactly once, the last registered first. One that fails does not stop the others. */
final class CleanupStack {
    private static final Logger log = LoggerFactory.getLogger(CleanupStack.class);

    private final Deque<Runnable> steps = new ArrayDeque<>(8);
    private boolean done;

    /** A step that comes too late runs at once. */
    void add(Runnable step) {
        steps.push(step);
        if (done) {
            run();
        }
    }

    boolean isDone() {
        return done;
    }

    void run() {
        done = true;
        while (!steps.isEmpty()) {
            try {
                steps.pop().run();
            } catch (RuntimeException e) {
                log.error("A clean-up step failed", e);
            }
        }
    }
}
