package io.drover.resilience;

import io.drover.store.Database;
import io.drover.store.RevisionCounter;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** Keeps the deployments' states in the database. They are few, so they are read and written together. Every method blocks. */
@Component
final class DeploymentStateRepository {
    record Revision(long number, List<StoredDeploymentState> states) {}

    private static final String INSERT = """
            INSERT INTO deployment_states (ordinal, model, provider, upstream_model, settings, disabled, switched_at,
                rolled_back, canary_calls, canary_errors, reset_id, seen_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    private final Database database;

    DeploymentStateRepository(Database database) {
        this.database = database;
    }

    long revisionNumber() {
        return RevisionCounter.DEPLOYMENTS.latest(database);
    }

    Revision load() {
        // The number is read first, so that a change between the two queries is loaded again and not missed.
        long number = revisionNumber();
        return new Revision(
                number,
                database.jdbc()
                        .sql("SELECT * FROM deployment_states ORDER BY ordinal")
                        .query((row, index) -> new StoredDeploymentState(
                                new DeploymentIdentity(
                                        "",
                                        List.of(
                                                row.getString("model"),
                                                row.getString("provider"),
                                                row.getString("upstream_model")),
                                        row.getString("settings")),
                                new StoredDeploymentState.Switch(
                                        row.getBoolean("disabled"), row.getLong("switched_at")),
                                new StoredDeploymentState.Rollback(
                                        row.getString("rolled_back"),
                                        row.getLong("canary_calls"),
                                        row.getLong("canary_errors")),
                                row.getString("reset_id"),
                                row.getLong("seen_at")))
                        .list());
    }

    /** Changes the states in a transaction that waits for all other changes, on any replica. */
    Revision update(UnaryOperator<List<StoredDeploymentState>> change) {
        return RevisionCounter.DEPLOYMENTS.inNextRevision(database, next -> {
            List<StoredDeploymentState> states = change.apply(load().states());
            database.jdbc().sql("DELETE FROM deployment_states").update();
            database.batch(
                    INSERT,
                    IntStream.range(0, states.size()).boxed().toList(),
                    ordinal -> columnsOf(ordinal, states.get(ordinal)));
            return new Revision(next, states);
        });
    }

    private static List<?> columnsOf(int ordinal, StoredDeploymentState state) {
        List<String> endpoint = state.identity().endpoint();
        return List.of(
                ordinal,
                endpoint.get(0),
                endpoint.get(1),
                endpoint.get(2),
                state.identity().settings(),
                state.enablement().disabled(),
                state.enablement().time(),
                state.rollback().canary(),
                state.rollback().calls(),
                state.rollback().errors(),
                state.resetId(),
                state.seenAt());
    }
}
