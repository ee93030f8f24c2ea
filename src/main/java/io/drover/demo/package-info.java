/** What {@code --demo} adds: simulated providers on loopback, and a throwaway configuration that points at them. */
@NullMarked
package io.drover.demo;

import org.jspecify.annotations.NullMarked;
