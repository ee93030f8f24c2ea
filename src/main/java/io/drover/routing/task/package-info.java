/** Classifies a prompt's text by the task that it asks for, and trains the classifier. */
@NullMarked
package io.drover.routing.task;

import org.jspecify.annotations.NullMarked;
