/** Records whose each id is that a provider has issued, and which provider account holds the object. */
@NullMarked
package io.drover.ownership;

import org.jspecify.annotations.NullMarked;
