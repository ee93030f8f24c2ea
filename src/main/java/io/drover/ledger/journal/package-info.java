/**
 * The journal: local files to which each call is written before anyone relies on it, and their import into the
 * database.
 */
@NullMarked
package io.drover.ledger.journal;

import org.jspecify.annotations.NullMarked;
