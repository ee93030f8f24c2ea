/** Tells from a prompt's text which task it asks for, and trains the model that does so. */
@NullMarked
package io.drover.routing.task;

import org.jspecify.annotations.NullMarked;
