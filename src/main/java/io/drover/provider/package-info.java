/**
 * The configured providers and the registry of their types. Each type has an adapter in a package below this one. The
 * adapters depend on {@link io.drover.provider.spi}, and never on this package.
 */
@NullMarked
package io.drover.provider;

import org.jspecify.annotations.NullMarked;
