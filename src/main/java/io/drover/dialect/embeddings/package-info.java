/** Translates embeddings requests between the providers' formats, and splits those that have too many texts. */
@NullMarked
package io.drover.dialect.embeddings;

import org.jspecify.annotations.NullMarked;
