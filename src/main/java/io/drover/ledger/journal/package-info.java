/** The local file in which each call is written down before anyone relies on it, and its way into the database. */
@NullMarked
package io.drover.ledger.journal;

import org.jspecify.annotations.NullMarked;
