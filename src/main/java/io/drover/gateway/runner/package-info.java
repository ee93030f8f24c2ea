/** Runs a call from its start to its record, whatever its reply is sent to. */
@NullMarked
package io.drover.gateway.runner;

import org.jspecify.annotations.NullMarked;
