/** Decides which models, deployments and provider keys a call may use, and in what order. */
@NullMarked
package io.drover.routing;

import org.jspecify.annotations.NullMarked;
