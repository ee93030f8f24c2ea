/** Scans the bytes of a request for what routing and metering need, and patches them for a provider. */
@NullMarked
package io.drover.dialect.scan;

import org.jspecify.annotations.NullMarked;
