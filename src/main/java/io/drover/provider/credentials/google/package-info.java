/** Google's access tokens. */
@NullMarked
package io.drover.provider.credentials.google;

import org.jspecify.annotations.NullMarked;
