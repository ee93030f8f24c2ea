package io.drover.helm;

import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The objects that the chart renders for a release named {@code drover}. */
record HelmRelease(List<JsonNode> objects) {

    static HelmRelease parse(String manifests) {
        List<JsonNode> objects = new ArrayList<>();
        for (Object document : new Yaml().loadAll(manifests)) {
            if (document != null) {
                objects.add(JsonMapper.shared().valueToTree(document));
            }
        }
        return new HelmRelease(objects);
    }

    List<String> kinds() {
        return objects.stream().map(object -> object.path("kind").asString()).toList();
    }

    JsonNode get(String kind) {
        return get(kind, "drover");
    }

    JsonNode get(String kind, String name) {
        return objects.stream()
                .filter(object -> object.path("kind").asString().equals(kind)
                        && object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The chart made no " + kind + " named " + name));
    }

    /** Returns the pod template. Kubernetes replaces the pods when the template changes, and only then. */
    JsonNode podTemplate() {
        return get("StatefulSet").at("/spec/template");
    }

    JsonNode container() {
        return podTemplate().at("/spec/containers/0");
    }
}
