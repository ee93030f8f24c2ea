/** Reads AWS's binary event streams, in which Bedrock sends the streamed replies of InvokeModel and Converse. */
@NullMarked
package io.drover.dialect.eventstream;

import org.jspecify.annotations.NullMarked;
