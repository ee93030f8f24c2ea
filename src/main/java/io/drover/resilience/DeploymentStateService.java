package io.drover.resilience;

import static java.util.Objects.requireNonNull;

import io.drover.alerts.Alert;
import io.drover.common.Ids;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.model.Deployment;
import io.drover.resilience.DeploymentStateRepository.Revision;
import io.drover.resilience.StoredDeploymentState.Rollback;
import io.drover.resilience.StoredDeploymentState.Switch;
import io.drover.store.Database;
import io.drover.store.SharedDatabaseTask;
import io.drover.store.StoredEntryLoader;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Makes disabling, resets and rollbacks hold on every replica and across restarts. What is in force here is always the stored
 * states with this replica's pending changes on top, so a change acts at once, even while the database is down.
 */
@Component
@DependsOn(StoredEntryLoader.NAME)
public final class DeploymentStateService implements SchedulingConfigurer, AutoCloseable {
    /**
     * A change that the database does not have yet. Each also matches the states to the configuration of its time.
     *
     * @param id the deployment to edit, or an empty string for none
     */
    private record Change(
            List<ConfiguredDeployment> configured,
            long time,
            String id,
            UnaryOperator<StoredDeploymentState> edit,
            Sinks.Empty<Void> stored) {}

    private static final Logger log = LoggerFactory.getLogger(DeploymentStateService.class);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(500);

    /** An unresponsive database takes minutes to fail, and the administrator needs an answer sooner. */
    private static final Duration DATABASE_TIMEOUT = Duration.ofSeconds(5);

    /** During a rollout, other replicas still serve a deployment that this one has lost, and must keep it disabled. */
    private static final Duration SHARED_RETENTION = Duration.ofDays(1);

    private static final Duration RENEWAL_INTERVAL = Duration.ofHours(1);

    private final DeploymentRegistry registry;
    private final DeploymentStateRepository repository;
    private final Database database;
    private final Clock clock;
    private final Scheduler writer = Schedulers.newBoundedElastic(1, Integer.MAX_VALUE, "deployment-states", 60, true);

    /** Reads and writes of the database take turns on this lock, so that an older revision never replaces a newer one. */
    private final Object databaseLock = new Object();

    private final List<Change> pending = new ArrayList<>();
    private List<ConfiguredDeployment> configured = List.of();
    private volatile Revision stored;
    private boolean writing;

    DeploymentStateService(
            DeploymentRegistry registry,
            DeploymentStateRepository repository,
            Database database,
            LiveConfig config,
            Clock clock) {
        this.registry = registry;
        this.repository = repository;
        this.database = database;
        this.clock = clock;
        this.stored = repository.load();
        config.addListener(next -> () -> applyConfig(next));
    }

    /** Acts on this replica at once. The result completes when the database has the change, or has had its time. */
    public synchronized Mono<Void> setDisabled(Deployment deployment, boolean disabled) {
        StoredDeploymentState known = statesInForce().byId().get(deployment.id());
        // The change must count as the later one, even if the known one came from a clock that is ahead.
        long time =
                Math.max(clock.millis(), known == null ? 0 : known.enablement().time() + 1);
        return awaitStored(submit(deployment.id(), state -> state.withSwitch(new Switch(disabled, time))));
    }

    /** Has every replica {@linkplain DeploymentRegistry#reset reset} the deployment. The result is that of {@link #setDisabled}. */
    public Mono<Void> reset(Deployment deployment) {
        String resetId = Ids.next("");
        return awaitStored(submit(deployment.id(), state -> state.withReset(resetId)));
    }

    /** Returns whether this replica has a change of the deployment that the database lacks. */
    public synchronized boolean isPending(Deployment deployment) {
        return pending.stream().anyMatch(change -> change.id().equals(deployment.id()));
    }

    @EventListener
    void onAlert(Alert alert) {
        if (alert.kind() == Alert.Kind.CANARY_ROLLED_BACK) {
            storeRollback(alert.subject());
        }
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        SharedDatabaseTask.schedule(
                tasks,
                database,
                this::refresh,
                "Changes to deployments cannot be read, so the disabled ones stay as they are");
        if (database.isShared()) {
            tasks.addFixedDelayTask(this::renew, RENEWAL_INTERVAL);
        }
    }

    @Override
    public void close() {
        writer.dispose();
    }

    private synchronized void storeRollback(String id) {
        configured.stream()
                .filter(each -> each.identity().id().equals(id))
                .flatMap(each -> each.health().canary().stream())
                .flatMap(trial -> trial.rollback().stream())
                .forEach(rollback -> submit(id, state -> state.withRollback(rollback)));
    }

    private synchronized void applyConfig(ConfigSnapshot next) {
        configured = next.models().stream()
                .flatMap(model -> model.deployments().stream()
                        .map(each -> ConfiguredDeployment.of(model, each, registry.health(each))))
                .toList();
        renew();
    }

    /** Records which deployments this replica has, so that their states follow edits and the others are forgotten. */
    private synchronized void renew() {
        if (!stored.states().isEmpty() || !pending.isEmpty()) {
            submit("", state -> state);
        }
    }

    private synchronized Change submit(String id, UnaryOperator<StoredDeploymentState> edit) {
        Change change = new Change(configured, clock.millis(), id, edit, Sinks.empty());
        pending.add(change);
        enforce();
        if (!writing) {
            writing = true;
            Mono.fromRunnable(this::writePending)
                    .subscribeOn(writer)
                    .retryWhen(Retry.fixedDelay(Long.MAX_VALUE, RETRY_INTERVAL)
                            .scheduler(writer)
                            .doBeforeRetry(DeploymentStateService::warnOfFirstFailure))
                    .subscribe(
                            null,
                            closed -> log.warn("Drover stops before the database has its changes to deployments"));
        }
        return change;
    }

    private void writePending() {
        for (List<Change> changes = nextToWrite(); !changes.isEmpty(); changes = nextToWrite()) {
            write(changes);
            changes.forEach(change -> change.stored().tryEmitEmpty());
        }
    }

    private synchronized List<Change> nextToWrite() {
        writing = !pending.isEmpty();
        return List.copyOf(pending);
    }

    private void write(List<Change> changes) {
        synchronized (databaseLock) {
            accept(repository.update(states -> applyChanges(states, changes)), changes.size());
        }
    }

    private void refresh() {
        synchronized (databaseLock) {
            if (repository.revisionNumber() != stored.number()) {
                accept(repository.load(), 0);
            }
        }
    }

    /** @param writtenChanges how many of the oldest pending changes the revision has */
    private synchronized void accept(Revision revision, int writtenChanges) {
        stored = revision;
        pending.subList(0, writtenChanges).clear();
        enforce();
    }

    private void enforce() {
        DeploymentStates states = statesInForce();
        for (ConfiguredDeployment each : configured) {
            StoredDeploymentState state =
                    requireNonNull(states.byId().get(each.identity().id()));
            each.health().setDisabled(state.enablement().disabled());
            if (each.health().claimReset(state.resetId())) {
                registry.reset(each.model(), each.deployment());
            }
            if (!state.rollback().equals(Rollback.NONE)) {
                each.health().canary().ifPresent(trial -> trial.adopt(state.rollback()));
            }
        }
    }

    private DeploymentStates statesInForce() {
        return DeploymentStates.match(applyChanges(stored.states(), pending), configured, clock.millis());
    }

    private List<StoredDeploymentState> applyChanges(List<StoredDeploymentState> before, List<Change> changes) {
        List<StoredDeploymentState> states = before;
        for (Change change : changes) {
            states = DeploymentStates.match(states, change.configured(), change.time())
                    .with(change.id(), change.edit())
                    .toStore(database.isShared() ? change.time() - SHARED_RETENTION.toMillis() : Long.MAX_VALUE);
        }
        return states;
    }

    private static Mono<Void> awaitStored(Change change) {
        return change.stored().asMono().timeout(DATABASE_TIMEOUT, Mono.empty());
    }

    private static void warnOfFirstFailure(Retry.RetrySignal retry) {
        if (retry.totalRetries() == 0) {
            log.warn(
                    "Changes to deployments hold on this replica alone until the database takes them: {}",
                    Database.describeError(retry.failure()));
        }
    }
}
