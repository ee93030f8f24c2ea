package io.drover.gateway.socket;

import io.drover.common.CallFailure;

/** Speaks one protocol over a {@link CallerSocket}. It is called on the socket's event loop. */
public interface SocketHandler {

    /** Takes a whole text message, which the handler must close when it has dealt with it. */
    void onMessage(SocketMessage message);

    /** Tells the caller why a message was not read. The socket is closed afterwards. */
    void onUnreadable(CallFailure failure);

    /** Stops all work and releases everything. This is called once, however the socket ends. */
    void onClose();
}
