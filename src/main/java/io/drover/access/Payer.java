package io.drover.access;

import io.drover.common.RateLimits;
import io.drover.config.Budget;
import io.drover.config.Team;
import io.drover.ledger.UsageDimension;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A key, a team, or everyone together.
 *
 * @param id its name in the ledger, under {@code dimension}
 * @param counterId names its counters
 */
public record Payer(
        UsageDimension dimension,
        String id,
        String counterId,
        String name,
        RateLimits limits,
        @Nullable Budget budget) {
    static final Payer EVERYONE = new Payer(UsageDimension.TOTAL, "", "", RateLimits.NONE, null);

    Payer(UsageDimension dimension, String id, String name, RateLimits limits, @Nullable Budget budget) {
        this(dimension, id, counterId(dimension, id), name, limits, budget);
    }

    public static boolean anyHasBudget(List<Payer> payers) {
        for (Payer payer : payers) {
            if (payer.budget != null) {
                return true;
            }
        }
        return false;
    }

    public static Payer of(Team team) {
        return new Payer(UsageDimension.TEAM, team.name(), team.name(), team.limits(), team.budget());
    }

    public Payer withoutBudget() {
        return new Payer(dimension, id, counterId, name, limits, null);
    }

    /** A team's spend stays its own if its name is later written in another letter case. */
    static String counterId(UsageDimension dimension, String id) {
        return dimension.label() + ":" + (dimension == UsageDimension.TEAM ? id.toLowerCase(Locale.ROOT) : id);
    }

    /** The subject of a sentence. */
    public String describe() {
        return (dimension == UsageDimension.TEAM ? "The team " : "The key ") + name;
    }
}
