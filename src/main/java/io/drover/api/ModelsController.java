package io.drover.api;

import io.drover.access.ClientKey;
import io.drover.access.RequestAuthenticator;
import io.drover.common.Dialect;
import io.drover.config.LiveConfig;
import io.drover.model.Model;
import io.drover.model.ModelNameResolver;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** Lists the models that the caller's key may use, in the JSON that the caller's SDK expects. */
@RestController
@RequestMapping({"", "/v1", "/v1/v1"})
class ModelsController {
    private final LiveConfig config;
    private final RequestAuthenticator authenticator;

    ModelsController(LiveConfig config, RequestAuthenticator authenticator) {
        this.config = config;
        this.authenticator = authenticator;
    }

    @GetMapping({"/models", "/v1beta/models"})
    ObjectNode list(ServerHttpRequest request) {
        Predicate<String> visible = visibleTo(request);
        Dialect dialect = ApiErrorHandler.dialectOf(request);
        List<ObjectNode> entries = config.current().models().stream()
                .filter(model -> visible.test(model.name()))
                .map(model -> ModelListJson.entry(dialect, model))
                .toList();
        return ModelListJson.list(dialect, entries);
    }

    @GetMapping({"/models/{*path}", "/v1beta/models/{*path}"})
    ObjectNode get(@PathVariable String path, ServerHttpRequest request) {
        if (path.length() <= 1) {
            return list(request);
        }
        Predicate<String> visible = visibleTo(request);
        ModelNameResolver names = config.current().modelNames();
        String name = path.substring(1);
        Model model = names.find(name)
                .map(ModelNameResolver.Match::model)
                .filter(found -> visible.test(found.name()))
                .orElseThrow(() -> names.unknownModelFailure(name, visible));
        return ModelListJson.entry(ApiErrorHandler.dialectOf(request), model);
    }

    private Predicate<String> visibleTo(ServerHttpRequest request) {
        List<ClientKey> keys = authenticator.authenticate(request);
        return model -> keys.stream().anyMatch(key -> key.allowsModel(model));
    }
}
