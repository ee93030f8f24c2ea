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

/** Lets administrators list, disable, enable and reset deployments, and test a provider's keys. */
@AdminController
@RequestMapping("/admin")
class DeploymentsController {
    /**
     * @param setAside why the key is in cooldown, or null if it is not
     */
    record KeyView(String id, @Nullable String setAside, ProviderQuota.View quota) {}

    /**
     * @param firstContentMs the moving average of the time to a stream's first content
     * @param replyMs the moving average of the time to a whole reply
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

    private record ModelDeployment(Model model, Deployment deployment) {}

    private final LiveConfig config;
    private final DeploymentRegistry deployments;
    private final ProviderKeyChecker keyChecker;
    private final AdminChangeAuditor auditor;

    DeploymentsController(
            LiveConfig config,
            DeploymentRegistry deployments,
            ProviderKeyChecker keyChecker,
            AdminChangeAuditor auditor) {
        this.auditor = auditor;
        this.config = config;
        this.deployments = deployments;
        this.keyChecker = keyChecker;
    }

    @GetMapping("/deployments")
    Page<View> list() {
        return Page.whole(allDeployments().map(this::viewOf).toList());
    }

    @PostMapping("/deployments/{id}/disable")
    Mono<View> disable(@PathVariable String id, ServerHttpRequest request) {
        return change(
                request,
                "deployment.disable",
                id,
                entry -> deployments.health(entry.deployment()).setDisabled(true));
    }

    @PostMapping("/deployments/{id}/enable")
    Mono<View> enable(@PathVariable String id, ServerHttpRequest request) {
        return change(
                request,
                "deployment.enable",
                id,
                entry -> deployments.health(entry.deployment()).setDisabled(false));
    }

    @PostMapping("/deployments/{id}/reset")
    Mono<View> reset(@PathVariable String id, ServerHttpRequest request) {
        return change(request, "deployment.reset", id, entry -> deployments.reset(entry.model(), entry.deployment()));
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
        return keyChecker
                .check(provider, loop)
                .map(keys ->
                        new ProviderTest(provider.name(), keys.stream().allMatch(ProviderKeyChecker.Result::ok), keys));
    }

    private Mono<View> change(ServerHttpRequest request, String action, String id, Consumer<ModelDeployment> change) {
        ModelDeployment entry = allDeployments()
                .filter(each -> each.deployment().id().equalsIgnoreCase(id))
                .findFirst()
                .orElseThrow(() -> FailureKind.NOT_FOUND.because(
                        "There is no deployment with that id. GET /admin/deployments lists them."));
        change.accept(entry);
        return auditor.record(request, action, entry.deployment().id(), viewOf(entry));
    }

    private Stream<ModelDeployment> allDeployments() {
        return config.current().models().stream()
                .flatMap(model ->
                        model.deployments().stream().map(deployment -> new ModelDeployment(model, deployment)));
    }

    private View viewOf(ModelDeployment entry) {
        Deployment deployment = entry.deployment();
        DeploymentHealth health = deployments.health(deployment);
        List<KeyView> keys = deployment.provider().keys().stream()
                .map(key -> new Target(entry.model(), deployment, key, true))
                .map(target -> new KeyView(
                        target.key().id(),
                        deployments
                                .keyCooldown()
                                .reasonFor(target)
                                .map(FailureKind::label)
                                .orElse(null),
                        deployments.quota(target).view()))
                .toList();
        return new View(
                deployment.id(),
                entry.model().name(),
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
