/** The application's main class, and upkeep that concerns the whole process. */
@NullMarked
package io.drover;

import org.jspecify.annotations.NullMarked;
