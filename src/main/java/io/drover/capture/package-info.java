/** Keeps the prompts and replies of the keys that ask for it, apart from the ledger and off the path of a call. */
@NullMarked
package io.drover.capture;

import org.jspecify.annotations.NullMarked;
