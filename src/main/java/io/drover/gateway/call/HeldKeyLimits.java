package io.drover.gateway.call;

import io.drover.limits.LimitDecision;
import org.jspecify.annotations.Nullable;

/** What a call already holds of its key's limits, so that a later filter does not take the same again. */
public final class HeldKeyLimits {
    private record Slot(String keyId, LimitDecision.Lease lease) {}

    private @Nullable Slot slot;
    private long tokens;

    HeldKeyLimits() {}

    /** Records a {@code max-concurrent} slot that was taken before the body was read. */
    public void addSlot(String keyId, LimitDecision.Lease lease) {
        slot = new Slot(keyId, lease);
    }

    public boolean hasSlotOf(String keyId) {
        return slot != null && slot.keyId().equals(keyId);
    }

    /** Releases the slot before the call ends, if there is one. */
    public void releaseSlot() {
        if (slot != null) {
            slot.lease().release(0);
            slot = null;
        }
    }

    /** Returns the tokens that are held against the {@code tpm} of the key and its team. */
    public long tokens() {
        return tokens;
    }

    public void addTokens(long more) {
        tokens += more;
    }
}
