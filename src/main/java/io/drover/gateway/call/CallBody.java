package io.drover.gateway.call;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.dialect.Endpoint;
import io.drover.dialect.scan.RequestScanner;
import io.drover.dialect.scan.RequestSummary;
import org.jspecify.annotations.Nullable;

/**
 * The request body of a call, and its summary. The bytes are dropped as soon as the call has a reply, so that a long
 * stream does not keep its request in memory. The summary stays.
 */
public final class CallBody {
    private static final byte[] EMPTY = {};

    private final Endpoint endpoint;
    private final CleanupStack dropListeners = new CleanupStack();
    private byte[] bytes = EMPTY;
    private @Nullable RequestSummary summary;

    CallBody(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /**
     * Scans the bytes and makes them the body. A filter may replace the body, for example to add a stored conversation.
     *
     * @throws CallFailure if they are not a valid request
     */
    public void set(byte[] bytes) {
        this.summary = RequestScanner.scan(endpoint, bytes);
        this.bytes = bytes;
    }

    public boolean isRead() {
        return summary != null;
    }

    public byte[] bytes() {
        return bytes;
    }

    public RequestSummary summary() {
        return requireNonNull(summary);
    }

    /** Registers a step that releases memory which is needed only for as long as the bytes are. */
    public void onDrop(Runnable step) {
        dropListeners.add(step);
    }

    void drop() {
        bytes = EMPTY;
        dropListeners.run();
    }
}
