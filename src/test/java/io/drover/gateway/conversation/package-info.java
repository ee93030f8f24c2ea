/** Tests of stored conversations, through real sockets. */
@NullMarked
package io.drover.gateway.conversation;

import org.jspecify.annotations.NullMarked;
