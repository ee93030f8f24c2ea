package io.drover.api.admin;

import io.drover.access.Principal;
import io.drover.common.FailureKind;
import io.drover.config.ConfigException;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.config.Reload;
import io.drover.config.SettingChange;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.PostMapping;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Serves {@code POST /admin/reload}, which reloads the configuration file. */
@AdminController
class ConfigController {
    record Reloaded(int providers, int models, List<SettingChange> changes, int moreChanges, List<String> warnings) {}

    private final LiveConfig config;
    private final ReloadAuditor auditor;
    private final IssuedKeyWarnings keyWarnings;

    ConfigController(LiveConfig config, ReloadAuditor auditor, IssuedKeyWarnings keyWarnings) {
        this.config = config;
        this.auditor = auditor;
        this.keyWarnings = keyWarnings;
    }

    @PostMapping("/admin/reload")
    Mono<Reloaded> reload(Principal principal) {
        return Mono.fromCallable(config::reload)
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(reload -> auditor.record(principal.actor(), reload))
                .map(this::viewOf)
                .cache()
                .onErrorMap(
                        ConfigException.class,
                        error -> FailureKind.BAD_REQUEST.because(error.getMessage() + " The old configuration stays."));
    }

    private Reloaded viewOf(Reload reload) {
        ConfigSnapshot next = reload.snapshot();
        return new Reloaded(
                next.providers().size(),
                next.models().size(),
                reload.changes(),
                reload.moreChanges(),
                Stream.concat(next.warnings().stream(), keyWarnings.warningsFor(next).stream())
                        .toList());
    }
}
