/**
 * Reads the configuration file, validates it together with the stored teams and models, and publishes them as one
 * immutable {@link io.drover.config.ConfigSnapshot}.
 */
@NullMarked
package io.drover.config;

import org.jspecify.annotations.NullMarked;
