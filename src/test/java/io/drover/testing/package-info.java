/**
 * The test harness: scripted providers, a running Drover and a client. Start with {@link
 * io.drover.testing.GatewayTest}.
 */
@NullMarked
package io.drover.testing;

import org.jspecify.annotations.NullMarked;
