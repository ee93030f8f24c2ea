/** The dialect-neutral model of a request and its reply, which every codec reads into and writes from. */
@NullMarked
package io.drover.conversation;

import org.jspecify.annotations.NullMarked;
