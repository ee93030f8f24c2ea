package io.drover.provider.spi;

import io.drover.common.ModelCapabilities;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.json.LazyJsonObject;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The request that a {@link RequestEditor} changes in place.
 *
 * @param headers the headers, with their names in lower case
 * @param capabilities what the deployment's model accepts
 * @param allowedBetas the betas that the configuration lets pass, beside those that the provider is known to take
 */
public record OutgoingRequest(
        LazyJsonObject body,
        Map<String, String> headers,
        ModelCapabilities capabilities,
        List<String> allowedBetas,
        DroppedFields dropped) {

    /** Removes a member of the body, and reports it to the caller. */
    public void drop(String name) {
        if (body.remove(name)) {
            dropped.add(name);
        }
    }

    /** Removes a member of each of these objects, and reports it as {@code path.name}. */
    public void dropFrom(List<? extends JsonNode> holders, String path, String name) {
        for (JsonNode holder : holders) {
            if (holder instanceof ObjectNode object && object.remove(name) != null) {
                dropped.add(path + "." + name);
            }
        }
    }
}
