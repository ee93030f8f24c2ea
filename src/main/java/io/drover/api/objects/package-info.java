/** The routes for responses, conversations, files and batches, which a provider may hold on behalf of a key. */
@NullMarked
package io.drover.api.objects;

import org.jspecify.annotations.NullMarked;
