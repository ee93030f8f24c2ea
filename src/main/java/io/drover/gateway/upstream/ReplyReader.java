package io.drover.gateway.upstream;

import io.drover.common.CallFailure;

/** Reads the body of one reply. Either method throws a {@code CallFailure} to end the attempt. */
interface ReplyReader {
    void read(byte[] bytes);

    void end();

    /** The reply had to wait for memory, and may be read again. */
    default void onResumed() {}

    /** Takes bytes that came after the attempt had ended. */
    default void scanAfterEnd(byte[] bytes) {}

    /** The attempt has failed, for whatever reason. */
    default void abort(CallFailure failure) {}
}
