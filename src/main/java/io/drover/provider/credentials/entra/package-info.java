/** Microsoft Entra's access tokens. */
@NullMarked
package io.drover.provider.credentials.entra;

import org.jspecify.annotations.NullMarked;
