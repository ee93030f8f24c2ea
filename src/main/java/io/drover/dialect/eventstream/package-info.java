/** What InvokeModel and Converse share on the wire: AWS's binary event streams, and Bedrock's exceptions. */
@NullMarked
package io.drover.dialect.eventstream;

import org.jspecify.annotations.NullMarked;
