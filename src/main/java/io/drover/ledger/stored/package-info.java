/**
 * The form in which calls are stored in the journal, in {@code calls.attempts} and in {@code open_calls.line}.
 *
 * <p>Each record here is written as a JSON array of its components, which takes a third of the space that named members
 * would. The order of the components is therefore the format, and the suffix of a record's name is the format's version.
 * Formats 1 and 2 of the journal both hold records of version 1.
 *
 * <p>Replicas of other releases read these bytes, so never remove, move or retype a component. Readers ignore elements at
 * the end of an array that they do not know, so a later release may add elements there. That release must still accept
 * the shorter arrays that are already stored.
 */
@NullMarked
package io.drover.ledger.stored;

import org.jspecify.annotations.NullMarked;
