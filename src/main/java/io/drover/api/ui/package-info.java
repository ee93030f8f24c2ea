/** Serves the dashboard's files and the OpenAPI document. Neither holds any data, so neither needs a key. */
@NullMarked
package io.drover.api.ui;

import org.jspecify.annotations.NullMarked;
