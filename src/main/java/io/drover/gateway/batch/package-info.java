/** Runs the entries of {@code /v1/batch}, each as a call of its own. */
@NullMarked
package io.drover.gateway.batch;

import org.jspecify.annotations.NullMarked;
