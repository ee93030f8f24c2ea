/** Client keys: who may call, and how much. */
@NullMarked
package io.drover.access;

import org.jspecify.annotations.NullMarked;
