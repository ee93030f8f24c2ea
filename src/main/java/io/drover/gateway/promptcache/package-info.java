/** Finds out why a provider's prompt cache missed, by comparing hashes of the turns of a session. */
@NullMarked
package io.drover.gateway.promptcache;

import org.jspecify.annotations.NullMarked;
