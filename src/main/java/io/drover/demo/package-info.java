/**
 * Implements {@code --demo}: simulated providers on loopback, and a temporary configuration that
 * uses them.
 */
@NullMarked
package io.drover.demo;

import org.jspecify.annotations.NullMarked;
