package io.drover.model;

import io.drover.conversation.RequestDefaults;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the operator has asked Drover to change in the requests to one deployment.
 *
 * @param fit whether to drop what the model would refuse even if the caller named it; null to follow {@code drover.fit}
 * @param extraBody members to merge into each request, which nothing may modify
 */
public record RequestSettings(
        RequestDefaults defaults,
        @Nullable Boolean fit,
        @Nullable ObjectNode extraBody) {

    public static final RequestSettings NONE = new RequestSettings(RequestDefaults.NONE, null, null);

    /** An empty section counts as none, so that requests pass without being copied. */
    public RequestSettings {
        extraBody = extraBody == null || extraBody.isEmpty() ? null : extraBody;
    }
}
