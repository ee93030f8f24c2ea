/** The record of calls and their cost: bills, tables, usage reports, metrics and the audit trail. */
@NullMarked
package io.drover.ledger;

import org.jspecify.annotations.NullMarked;
