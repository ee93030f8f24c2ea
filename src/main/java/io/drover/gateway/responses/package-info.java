/** Lets a Responses call continue stored state on any model, and stores its response. */
@NullMarked
package io.drover.gateway.responses;

import org.jspecify.annotations.NullMarked;
