/** Tests of calls that are translated to another dialect, or adapted to a model that the caller did not name. */
@NullMarked
package io.drover.gateway.translation;

import org.jspecify.annotations.NullMarked;
