/** Events that an operator should hear of, and the webhook that delivers them. */
@NullMarked
package io.drover.alerts;

import org.jspecify.annotations.NullMarked;
