package io.drover.gateway.upstream;

import io.drover.common.CallFailure;

/** Reads the body of one reply. {@link #read} and {@link #end} throw a {@code CallFailure} to end the attempt. */
interface ReplyReader {
    void read(byte[] bytes);

    void end();

    /** Is called when a wait for memory has ended and reading continues. */
    default void onResumed() {}

    /** Receives bytes that arrived after the attempt had ended. */
    default void scanAfterEnd(byte[] bytes) {}

    /** Is called when the attempt has failed, whatever the reason. */
    default void abort(CallFailure failure) {}
}
