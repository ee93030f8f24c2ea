/** What calls cost, and the record of them. */
@NullMarked
package io.drover.ledger;

import org.jspecify.annotations.NullMarked;
