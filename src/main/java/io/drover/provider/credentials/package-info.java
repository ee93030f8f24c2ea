/** Fetches and caches the short-lived credentials of the clouds. Only the packages below this one use the clouds' libraries. */
@NullMarked
package io.drover.provider.credentials;

import org.jspecify.annotations.NullMarked;
