/** Events that an operator should be told about, and the webhook that delivers them. */
@NullMarked
package io.drover.alerts;

import org.jspecify.annotations.NullMarked;
