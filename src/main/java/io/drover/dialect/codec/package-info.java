/** What the four codecs share, and the translation that joins two of them. */
@NullMarked
package io.drover.dialect.codec;

import org.jspecify.annotations.NullMarked;
