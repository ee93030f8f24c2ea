/** Writes replies and errors to callers. */
@NullMarked
package io.drover.gateway.reply;

import org.jspecify.annotations.NullMarked;
