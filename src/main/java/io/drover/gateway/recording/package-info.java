/** Reports each call to the journal, the metrics, the log and the tracer. */
@NullMarked
package io.drover.gateway.recording;

import org.jspecify.annotations.NullMarked;
