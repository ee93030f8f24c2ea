/** Responses over a WebSocket, on which each turn is a call. */
@NullMarked
package io.drover.gateway.socket.responses;

import org.jspecify.annotations.NullMarked;
