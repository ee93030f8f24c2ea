/** Measures the requests and replies of the routes for images, audio, moderation and reranking, and translates some of them. */
@NullMarked
package io.drover.dialect.media;

import org.jspecify.annotations.NullMarked;
