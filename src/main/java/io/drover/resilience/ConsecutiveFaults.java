package io.drover.resilience;

import io.drover.common.FailureKind;
import org.jspecify.annotations.Nullable;

/**
 * Who had a deployment's latest faults in a row. While one caller had them all, they may be about that caller's requests
 * and not about the deployment. Its owner guards it.
 */
final class ConsecutiveFaults {

    private @Nullable String onlyCaller;
    private boolean isEmpty = true;
    private int exemptFaults;

    /** A fault while the breaker is closed. A connection that cannot be made is about no request. */
    void add(String caller, FailureKind fault) {
        boolean singleCaller = fault != FailureKind.UNREACHABLE && (isEmpty || caller.equals(onlyCaller));
        onlyCaller = singleCaller ? caller : null;
        isEmpty = false;
    }

    /** A fault of a call that {@link #isExempt} let through. So many in a row show that the deployment fails everyone. */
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

    /** Whether an open breaker should let this caller through, because another caller alone has opened it. */
    boolean isExempt(String caller) {
        return onlyCaller != null && !onlyCaller.equals(caller);
    }
}
