package io.drover.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a search for calls.
 *
 * @param filters the values of which each of these fields must have one
 * @param outcome an outcome, or {@link #FAILED}
 * @param providerRequestId the id that a provider gave to any of the call's attempts
 * @param beforeId the id of a call, to get only older ones
 */
public record CallQuery(
        Map<Field, Set<String>> filters,
        @Nullable Integer status,
        @Nullable String outcome,
        @Nullable Integer minLatencyMs,
        @Nullable String providerRequestId,
        TimeRange range,
        @Nullable String beforeId) {

    /** Stands for every outcome but {@code ok}. */
    public static final String FAILED = "failed";

    /**
     * A field that can be filtered on. Each has an index. The selective ones, whose values few calls share, come first.
     */
    public enum Field {
        REQUEST_ID("request_id", true),
        TRACE_ID("trace_id", true),
        SESSION("session", true),
        KEY_ID("key_id", false),
        KEY("key_name", false),
        TEAM("team", false),
        MODEL("model", false);

        final String column;
        final boolean selective;

        Field(String column, boolean selective) {
            this.column = column;
            this.selective = selective;
        }
    }

    /** Returns a query that finds the team in whatever letter case it was recorded. This method blocks. */
    public CallQuery withEverySpelling(TeamSpellings spellings) {
        Map<Field, Set<String>> widened = new HashMap<>(filters);
        widened.computeIfPresent(
                Field.TEAM,
                (field, teams) -> teams.stream()
                        .flatMap(team -> spellings.of(team, range).stream())
                        .collect(Collectors.toSet()));
        return new CallQuery(widened, status, outcome, minLatencyMs, providerRequestId, range, beforeId);
    }
}
