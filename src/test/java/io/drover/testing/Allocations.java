package io.drover.testing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Measures how many bytes a piece of code allocates on the current thread. */
public final class Allocations {
    private Allocations() {}

    /** Runs the step twice and measures the second run, because the first one loads classes. */
    public static long allocatedBy(Runnable step) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        step.run();
        long before = threads.getCurrentThreadAllocatedBytes();
        step.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
