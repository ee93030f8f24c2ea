/** The codec interfaces, and the building blocks that the codecs of all dialects share. */
@NullMarked
package io.drover.dialect.codec;

import org.jspecify.annotations.NullMarked;
