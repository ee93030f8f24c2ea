/** The adapter for Amazon Bedrock. */
@NullMarked
package io.drover.provider.bedrock;

import org.jspecify.annotations.NullMarked;
