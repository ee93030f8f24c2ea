package io.drover.api.admin;

import io.drover.access.Principal;
import io.drover.api.Page;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.dialect.json.Json;
import io.drover.gateway.call.RequestChannels;
import io.drover.gateway.upstream.ProviderKeyChecker;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.provider.Provider;
import io.drover.resilience.DeploymentRegistry;
import io.drover.resilience.DeploymentStateService;
import io.drover.resilience.ReplicaReports;
import io.netty.channel.EventLoop;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Lets administrators list, disable, enable and reset deployments, and test a provider's keys. */
@AdminController
@RequestMapping("/admin")
class DeploymentsController {
    record ProviderTest(String provider, boolean ok, Instant time, List<ProviderKeyChecker.Result> keys) {}

    private record ModelDeployment(Model model, Deployment deployment) {}

    private static final Pattern POSITIONAL_ID = Pattern.compile("([^~]+)(?:~([1-9]\\d{0,3}))?");

    private final LiveConfig config;
    private final DeploymentRegistry deployments;
    private final DeploymentStateService states;
    private final ReplicaReports reports;
    private final ProviderKeyChecker keyChecker;
    private final AdminChangeAuditor auditor;
    private final Clock clock;

    DeploymentsController(
            LiveConfig config,
            DeploymentRegistry deployments,
            DeploymentStateService states,
            ReplicaReports reports,
            ProviderKeyChecker keyChecker,
            AdminChangeAuditor auditor,
            Clock clock) {
        this.auditor = auditor;
        this.config = config;
        this.deployments = deployments;
        this.states = states;
        this.reports = reports;
        this.keyChecker = keyChecker;
        this.clock = clock;
    }

    @GetMapping("/deployments")
    Mono<Page<DeploymentView>> list(Principal principal) {
        return reports.all()
                .map(replicas -> Page.whole(allDeployments()
                        .map(entry -> viewOf(entry, replicas, principal))
                        .toList()));
    }

    @PostMapping("/deployments/{id}/disable")
    Mono<DeploymentView> disable(@PathVariable String id, Principal principal) {
        return change(principal, "deployment.disable", id, deployment -> states.setDisabled(deployment, true));
    }

    @PostMapping("/deployments/{id}/enable")
    Mono<DeploymentView> enable(@PathVariable String id, Principal principal) {
        return change(principal, "deployment.enable", id, deployment -> states.setDisabled(deployment, false));
    }

    @PostMapping("/deployments/{id}/reset")
    Mono<DeploymentView> reset(@PathVariable String id, Principal principal) {
        return change(principal, "deployment.reset", id, states::reset);
    }

    @PostMapping("/providers/{name}/test")
    Mono<ProviderTest> test(@PathVariable String name, ServerHttpRequest request) {
        Provider provider = config.current().providers().stream()
                .filter(each -> each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> FailureKind.NOT_FOUND.because("There is no provider of that name."));
        EventLoop loop = RequestChannels.of(request).eventLoop();
        return keyChecker
                .check(provider, loop)
                .map(keys -> new ProviderTest(
                        provider.name(), keys.stream().allMatch(ProviderKeyChecker.Result::ok), clock.instant(), keys));
    }

    private Mono<DeploymentView> change(
            Principal principal, String action, String id, Function<Deployment, Mono<Void>> change) {
        ModelDeployment entry = allDeployments()
                .filter(each -> each.deployment().id().equalsIgnoreCase(id))
                .findFirst()
                .or(() -> findByPosition(id))
                .orElseThrow(() -> FailureKind.NOT_FOUND.because(
                        "There is no deployment with that id. GET /admin/deployments lists them."));
        ObjectNode before = auditedValues(entry);
        Mono<Void> stored = change.apply(entry.deployment());
        return auditor.record(principal.actor(), action, entry.deployment().id(), before, auditedValues(entry), entry)
                .and(stored)
                .then(Mono.defer(reports::all))
                .map(replicas -> viewOf(entry, replicas, principal));
    }

    private ObjectNode auditedValues(ModelDeployment entry) {
        return Json.object()
                .put("enabled", !deployments.health(entry.deployment()).isDisabled());
    }

    /** Programs may still name a model's deployments at one provider by their order, as {@code m@p} and {@code m@p~2}. */
    private Optional<ModelDeployment> findByPosition(String id) {
        Matcher parts = POSITIONAL_ID.matcher(id);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return allDeployments()
                .filter(each ->
                        StringUtils.startsWithIgnoreCase(each.deployment().id(), parts.group(1) + "~"))
                .skip(parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2)) - 1)
                .findFirst();
    }

    private Stream<ModelDeployment> allDeployments() {
        return config.current().models().stream()
                .flatMap(model ->
                        model.deployments().stream().map(deployment -> new ModelDeployment(model, deployment)));
    }

    private DeploymentView viewOf(ModelDeployment entry, List<ReplicaReports.Report> replicas, Principal principal) {
        return DeploymentView.of(
                entry.model(),
                entry.deployment(),
                deployments,
                states.isPending(entry.deployment()),
                replicas,
                principal.isAdmin() && config.current().settings().keepProviderMessages());
    }
}
