/**
 * The routes that Drover serves without calling a provider, and the settings of its HTTP server.
 */
@NullMarked
package io.drover.api;

import org.jspecify.annotations.NullMarked;
