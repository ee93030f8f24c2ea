/**
 * The types that each dialect implements to scan replies, frame streams and write errors, and the paths of its
 * endpoints.
 */
@NullMarked
package io.drover.dialect;

import org.jspecify.annotations.NullMarked;
