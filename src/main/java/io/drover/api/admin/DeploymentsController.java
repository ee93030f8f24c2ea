package io.drover.api.admin;

import io.drover.api.Page;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.gateway.upstream.ProviderKeyChecker;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.provider.Provider;
import io.drover.resilience.CanaryTrial;
import io.drover.resilience.DeploymentHealth;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.ProviderQuota;
import io.drover.resilience.Target;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

@AdminController
@RequestMapping("/admin")
class DeploymentsController {
    /** @param setAside why the key is sitting out, if it is */
    record KeyView(String id, @Nullable String setAside, ProviderQuota.View quota) {}

    /**
     * @param firstContentMs a moving average over streams
     * @param replyMs and over whole replies
     */
    record View(
            String id,
            String model,
            String provider,
            String upstreamModel,
            int weight,
            boolean enabled,
            String breaker,
            @Nullable Long firstContentMs,
            @Nullable Long replyMs,
            CanaryTrial.@Nullable View canary,
            List<KeyView> keys) {}

    record ProviderTest(String provider, boolean ok, List<ProviderKeyChecker.Result> keys) {}

    private record Place(Model model, Deployment deployment) {}

    private final LiveConfig config;
    private final DeploymentRegistry deployments;
    private final ProviderKeyChecker keyCheck;
    private final AdminChangeAuditor changes;

    DeploymentsController(
            LiveConfig config,
            DeploymentRegistry deployments,
            ProviderKeyChecker keyCheck,
            AdminChangeAuditor changes) {
        this.changes = changes;
        this.config = config;
        this.deployments = deployments;
        this.keyCheck = keyCheck;
    }

    @GetMapping("/deployments")
    Page<View> list() {
        return Page.whole(places().map(this::viewOf).toList());
    }

    @PostMapping("/deployments/{id}/disable")
    Mono<View> disable(@PathVariable String id, ServerHttpRequest request) {
        return change(
                request,
                "deployment.disable",
                id,
                place -> deployments.health(place.deployment()).setDisabled(true));
    }

    @PostMapping("/deployments/{id}/enable")
    Mono<View> enable(@PathVariable String id, ServerHttpRequest request) {
        return change(
                request,
                "deployment.enable",
                id,
                place -> deployments.health(place.deployment()).setDisabled(false));
    }

    @PostMapping("/deployments/{id}/reset")
    Mono<View> reset(@PathVariable String id, ServerHttpRequest request) {
        return change(request, "deployment.reset", id, place -> deployments.reset(place.model(), place.deployment()));
    }

    @PostMapping("/providers/{name}/test")
    Mono<ProviderTest> test(@PathVariable String name, ServerHttpRequest request) {
        Provider provider = config.current().providers().stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> FailureKind.NOT_FOUND.because("There is no provider of that name."));
        EventLoop loop = ServerHttpRequestDecorator.<Connection>getNativeRequest(request)
                .channel()
                .eventLoop();
        return keyCheck.check(provider, loop)
                .map(keys ->
                        new ProviderTest(provider.name(), keys.stream().allMatch(ProviderKeyChecker.Result::ok), keys));
    }

    private Mono<View> change(ServerHttpRequest request, String action, String id, Consumer<Place> change) {
        Place place = places().filter(each -> each.deployment().id().equalsIgnoreCase(id))
                .findFirst()
                .orElseThrow(() -> FailureKind.NOT_FOUND.because(
                        "There is no deployment with that id. GET /admin/deployments lists them."));
        change.accept(place);
        return changes.made(request, action, place.deployment().id(), viewOf(place));
    }

    private Stream<Place> places() {
        return config.current().models().stream()
                .flatMap(model -> model.deployments().stream().map(deployment -> new Place(model, deployment)));
    }

    private View viewOf(Place place) {
        Deployment deployment = place.deployment();
        DeploymentHealth health = deployments.health(deployment);
        List<KeyView> keys = deployment.provider().keys().stream()
                .map(key -> new Target(place.model(), deployment, key, true))
                .map(target -> new KeyView(
                        target.key().id(),
                        deployments
                                .keys()
                                .reasonFor(target)
                                .map(FailureKind::label)
                                .orElse(null),
                        deployments.quota(target).view()))
                .toList();
        return new View(
                deployment.id(),
                place.model().name(),
                deployment.provider().name(),
                deployment.upstreamModel(),
                deployment.weight(),
                !health.isDisabled(),
                health.breaker().state(),
                rounded(health.latencyMillis(true)),
                rounded(health.latencyMillis(false)),
                health.canary().map(CanaryTrial::view).orElse(null),
                keys);
    }

    private static @Nullable Long rounded(OptionalDouble millis) {
        return millis.isPresent() ? Math.round(millis.getAsDouble()) : null;
    }
}
