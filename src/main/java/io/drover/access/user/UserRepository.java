package io.drover.access.user;

import io.drover.config.Budget;
import io.drover.store.Database;
import io.drover.store.RevisionCounter;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes users in the database. Every method blocks. */
@Component
final class UserRepository {

    /** A user as one change left them. Each change has a revision of its own. */
    record Revision(long number, User user) {}

    private final Database database;

    UserRepository(Database database) {
        this.database = database;
    }

    /** Returns the users that changed after the given revision, oldest change first. */
    List<Revision> changedAfter(long revision) {
        return database.jdbc()
                .sql("SELECT * FROM users WHERE revision > ? ORDER BY revision")
                .param(revision)
                .query((row, number) -> new Revision(row.getLong("revision"), userOf(row)))
                .list();
    }

    void save(User user, long revision) {
        User.Overrides overrides = user.overrides();
        Budget budget = overrides.budget();
        database.jdbc()
                .sql("""
                        INSERT INTO users (id, issuer, subject, email, addresses, group_names, disabled, sessions_ended_at,
                            budget_usd, budget_period, created_at, signed_in_at, revision)
                        VALUES (:id, :issuer, :subject, :email, :addresses, :groups, :disabled, :sessionsEndedAt,
                            :usd, :period, :createdAt, :signedInAt, :revision)
                        ON CONFLICT (id) DO UPDATE SET issuer = :issuer, subject = :subject, email = :email,
                            addresses = :addresses, group_names = :groups, disabled = :disabled,
                            sessions_ended_at = :sessionsEndedAt, budget_usd = :usd, budget_period = :period,
                            signed_in_at = :signedInAt, revision = :revision""")
                .param("id", user.id())
                .param("issuer", user.issuer())
                .param("subject", user.subject())
                .param("email", user.email())
                .param("addresses", JsonMapper.shared().writeValueAsString(user.addresses()))
                .param("groups", JsonMapper.shared().writeValueAsString(user.groups()))
                .param("disabled", overrides.disabled())
                .param("sessionsEndedAt", millisOf(overrides.sessionsEndedAt()))
                .param("usd", budget == null ? null : budget.usd().toPlainString())
                .param("period", budget == null ? null : budget.period().name())
                .param("createdAt", user.createdAt().toEpochMilli())
                .param("signedInAt", millisOf(user.signedInAt()))
                .param("revision", revision)
                .update();
    }

    /** Runs {@code change} in a transaction that waits until every other change to users and keys has ended. */
    <T> T inNextRevision(LongFunction<T> change) {
        return RevisionCounter.KEYS_AND_USERS.inNextRevision(database, change);
    }

    private static User userOf(ResultSet row) throws SQLException {
        String usd = row.getString("budget_usd");
        Budget budget = usd == null
                ? null
                : new Budget(new BigDecimal(usd), Budget.Period.valueOf(row.getString("budget_period")));
        return new User(
                row.getString("id"),
                row.getString("issuer"),
                row.getString("subject"),
                row.getString("email"),
                stringsOf(row.getString("addresses")),
                stringsOf(row.getString("group_names")),
                new User.Overrides(row.getBoolean("disabled"), instantOf(row.getObject("sessions_ended_at")), budget),
                Instant.ofEpochMilli(row.getLong("created_at")),
                instantOf(row.getObject("signed_in_at")));
    }

    private static List<String> stringsOf(String json) {
        return List.of(JsonMapper.shared().readValue(json, String[].class));
    }

    private static @Nullable Instant instantOf(@Nullable Object column) {
        return column instanceof Number millis ? Instant.ofEpochMilli(millis.longValue()) : null;
    }

    private static @Nullable Long millisOf(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }
}
