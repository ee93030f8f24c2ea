package io.drover.resilience;

import io.drover.common.FailureKind;
import org.jspecify.annotations.Nullable;

/**
 * Tracks whether one caller had all of a deployment's latest consecutive faults. If so, the cause
 * may be that caller's requests and not the deployment. This class is not thread-safe; {@link
 * DeploymentBreaker} synchronizes access to it.
 */
final class SingleCallerFaultTracker {

    private @Nullable String onlyCaller;
    private boolean isEmpty = true;
    private int exemptFaults;

    /**
     * Records a fault that the breaker counts. A failure to connect is never blamed on a caller.
     */
    void add(String caller, FailureKind fault) {
        boolean singleCaller = fault != FailureKind.UNREACHABLE && (isEmpty || caller.equals(onlyCaller));
        onlyCaller = singleCaller ? caller : null;
        isEmpty = false;
    }

    /**
     * Records the fault of a call that passed the breaker because its caller {@link #isExempt}.
     * After {@code threshold} such faults in a row, the deployment counts as failing for every
     * caller.
     */
    void addExemptFault(int threshold) {
        if (++exemptFaults >= threshold) {
            onlyCaller = null;
        }
    }

    void clearExemptFaults() {
        exemptFaults = 0;
    }

    void clear() {
        onlyCaller = null;
        isEmpty = true;
        exemptFaults = 0;
    }

    /**
     * Returns whether an open breaker should let this caller through, because another caller alone
     * has opened it.
     */
    boolean isExempt(String caller) {
        return onlyCaller != null && !onlyCaller.equals(caller);
    }
}
