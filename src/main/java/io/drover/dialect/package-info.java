/** The four wire formats: how each frames requests, replies, streams and errors. */
@NullMarked
package io.drover.dialect;

import org.jspecify.annotations.NullMarked;
