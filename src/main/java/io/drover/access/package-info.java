/** Authenticates callers by key or token, manages their keys, and enforces their rate limits and budgets. */
@NullMarked
package io.drover.access;

import org.jspecify.annotations.NullMarked;
