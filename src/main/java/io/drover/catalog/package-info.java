/** The configuration and the built-in facts about models, bound into one immutable {@link io.drover.catalog.Snapshot}. */
@NullMarked
package io.drover.catalog;

import org.jspecify.annotations.NullMarked;
