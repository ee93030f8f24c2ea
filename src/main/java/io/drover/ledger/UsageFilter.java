package io.drover.ledger;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * The calls that a report is about. A call must have one of the given names in each dimension. A dimension can have
 * several names, because a team can have been spelled in several ways.
 */
public record UsageFilter(Map<UsageDimension, Set<String>> names) {
    /** The dimensions that a report can be filtered by. The label of each is also a column of {@code calls}. */
    public static final List<UsageDimension> DIMENSIONS =
            List.of(UsageDimension.MODEL, UsageDimension.TEAM, UsageDimension.KEY_ID);

    static final UsageFilter NONE = new UsageFilter(Map.of());

    /** Returns the part of this filter that is about one dimension. */
    UsageFilter only(UsageDimension dimension) {
        return new UsageFilter(Map.of(dimension, requireNonNull(names.get(dimension))));
    }

    boolean counts(CallRecord call) {
        return matches(dimension -> dimension.groupNameOf(call));
    }

    boolean charges(CallRecord call, AttemptRecord attempt) {
        return matches(dimension -> dimension.groupNameOf(call, attempt));
    }

    private boolean matches(Function<UsageDimension, String> nameIn) {
        for (Map.Entry<UsageDimension, Set<String>> wanted : names.entrySet()) {
            if (!wanted.getValue().contains(nameIn.apply(wanted.getKey()))) {
                return false;
            }
        }
        return true;
    }

    /**
     * Returns SQL conditions on {@code calls} that every matching call meets, and adds their parameters to {@code values}.
     * They only save the reading of rows, so they may let other calls through.
     */
    String sqlConditions(List<Object> values) {
        StringBuilder sql = new StringBuilder();
        names.forEach((dimension, wanted) -> {
            StringJoiner alternatives = new StringJoiner(" OR ", " AND (", ")");
            for (String name : wanted) {
                alternatives.add(dimension.label() + " = ?");
                values.add(name);
                if (dimension == UsageDimension.MODEL) {
                    // A call that ended elsewhere has the model only in the JSON of its attempts, which may escape it.
                    alternatives.add("attempts LIKE ?");
                    values.add("%\"" + name.replaceAll("[^\\w.:-]+", "%") + "\"%");
                }
            }
            sql.append(alternatives);
        });
        return sql.toString();
    }
}
