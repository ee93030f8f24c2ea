/** Amazon Bedrock's Converse dialect. */
@NullMarked
package io.drover.dialect.converse;

import org.jspecify.annotations.NullMarked;
