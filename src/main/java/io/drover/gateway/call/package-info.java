/** The state that travels through the filters. All of a call's work runs on one event loop, so none of it is locked. */
@NullMarked
package io.drover.gateway.call;

import org.jspecify.annotations.NullMarked;
