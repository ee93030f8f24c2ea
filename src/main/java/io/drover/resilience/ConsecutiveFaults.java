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
    private int ofOthers;

    /** A fault while the breaker is closed. A connection that cannot be made is about no request. */
    void add(String caller, FailureKind fault) {
        boolean alone = fault != FailureKind.UNREACHABLE && (isEmpty || caller.equals(onlyCaller));
        onlyCaller = alone ? caller : null;
        isEmpty = false;
    }

    /** A fault of a call that {@link #spares} let through. So many in a row show that the deployment fails everyone. */
    void addOfSpared(int enough) {
        if (++ofOthers >= enough) {
            onlyCaller = null;
        }
    }

    void sparedSucceeded() {
        ofOthers = 0;
    }

    void clear() {
        onlyCaller = null;
        isEmpty = true;
        ofOthers = 0;
    }

    /** Whether an open breaker should let this caller through, because another caller alone has opened it. */
    boolean spares(String caller) {
        return onlyCaller != null && !onlyCaller.equals(caller);
    }
}
