/** The callers' routes that are not calls to a model, the web filters, and the settings of the HTTP server. */
@NullMarked
package io.drover.api;

import org.jspecify.annotations.NullMarked;
