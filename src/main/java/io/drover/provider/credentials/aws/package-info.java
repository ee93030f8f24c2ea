/** AWS credentials, and Signature Version 4. */
@NullMarked
package io.drover.provider.credentials.aws;

import org.jspecify.annotations.NullMarked;
