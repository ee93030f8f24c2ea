/** Reads request bodies, and bounds the memory that bodies and replies take. */
@NullMarked
package io.drover.gateway.body;

import org.jspecify.annotations.NullMarked;
