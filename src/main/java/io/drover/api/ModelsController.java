package io.drover.api;

import io.drover.access.ClientKey;
import io.drover.access.Doorway;
import io.drover.catalog.LiveConfig;
import io.drover.catalog.Model;
import io.drover.catalog.ModelNames;
import io.drover.conversation.Dialect;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** The models that the caller's key may use, in the shape that its SDK expects. */
@RestController
@RequestMapping({"", "/v1", "/v1/v1"})
class ModelsController {
    private final LiveConfig config;
    private final Doorway doorway;

    ModelsController(LiveConfig config, Doorway doorway) {
        this.config = config;
        this.doorway = doorway;
    }

    @GetMapping({"/models", "/v1beta/models"})
    ObjectNode list(ServerHttpRequest request) {
        Predicate<String> visible = visibleTo(request);
        Dialect dialect = ApiErrors.dialectOf(request);
        List<ObjectNode> entries = config.current().models().stream()
                .filter(model -> visible.test(model.name()))
                .map(model -> ModelShapes.entry(dialect, model))
                .toList();
        return ModelShapes.list(dialect, entries);
    }

    @GetMapping({"/models/{*path}", "/v1beta/models/{*path}"})
    ObjectNode one(@PathVariable String path, ServerHttpRequest request) {
        if (path.length() <= 1) {
            return list(request);
        }
        Predicate<String> visible = visibleTo(request);
        ModelNames names = config.current().names();
        String name = path.substring(1);
        Model model = names.find(name)
                .map(ModelNames.Match::model)
                .filter(found -> visible.test(found.name()))
                .orElseThrow(() -> names.unknown(name, visible));
        return ModelShapes.entry(ApiErrors.dialectOf(request), model);
    }

    private Predicate<String> visibleTo(ServerHttpRequest request) {
        List<ClientKey> keys = doorway.keysOf(request);
        return model -> keys.stream().anyMatch(key -> key.allowsModel(model));
    }
}
