package io.drover.gateway.upstream;

import io.drover.conversation.CallFailure;

/** Reads the body of one reply. Either method throws a {@code CallFailure} to end the attempt. */
interface ReplyReader {
    void read(byte[] bytes);

    void end();

    /** The attempt has failed, for whatever reason. */
    default void abort(CallFailure failure) {}
}
