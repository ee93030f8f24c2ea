/** Amazon Bedrock's Converse dialect, which Drover speaks to providers but does not take from callers. */
@NullMarked
package io.drover.dialect.converse;

import org.jspecify.annotations.NullMarked;
