/** The provider client: connections, and reading a reply up to its first content and beyond. */
@NullMarked
package io.drover.gateway.upstream;

import org.jspecify.annotations.NullMarked;
