/** Reads request bodies, and limits the memory that bodies, replies and their parsing take. */
@NullMarked
package io.drover.gateway.body;

import org.jspecify.annotations.NullMarked;
