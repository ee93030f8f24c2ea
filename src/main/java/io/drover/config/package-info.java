/**
 * Reads and validates the configuration file, and publishes it as one immutable
 * {@link io.drover.config.ConfigSnapshot}.
 */
@NullMarked
package io.drover.config;

import org.jspecify.annotations.NullMarked;
