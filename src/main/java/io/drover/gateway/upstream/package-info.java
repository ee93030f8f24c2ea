/** Connects to providers, sends them requests, and reads their replies within the limits on time and memory. */
@NullMarked
package io.drover.gateway.upstream;

import org.jspecify.annotations.NullMarked;
