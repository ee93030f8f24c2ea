/** The models that callers can ask for, their deployments, and the built-in catalog of their metadata. */
@NullMarked
package io.drover.model;

import org.jspecify.annotations.NullMarked;
