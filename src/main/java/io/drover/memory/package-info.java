/** Stored conversations, and their compaction. */
@NullMarked
package io.drover.memory;

import org.jspecify.annotations.NullMarked;
