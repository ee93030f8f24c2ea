package io.drover.conversation;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How much a model should reason. Each level has an equivalent token budget, for models that take a budget instead. */
public enum ReasoningEffort {
    NONE(0),
    MINIMAL(1024),
    LOW(2048),
    MEDIUM(8192),
    HIGH(16_384),
    XHIGH(32_768),
    MAX(49_152);

    private final int budgetTokens;

    ReasoningEffort(int budgetTokens) {
        this.budgetTokens = budgetTokens;
    }

    public int budgetTokens() {
        return budgetTokens;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<ReasoningEffort> fromLabel(String label) {
        return Stream.of(values())
                .filter(effort -> effort.name().equalsIgnoreCase(label))
                .findFirst();
    }

    /**
     * Returns the level for a token budget. Clients set budgets generously, so no budget maps to more than
     * {@link #HIGH}.
     */
    public static ReasoningEffort ofBudget(long tokens) {
        return tokens == 0 ? NONE : tokens <= 2L * LOW.budgetTokens ? LOW : tokens < HIGH.budgetTokens ? MEDIUM : HIGH;
    }

    /**
     * Returns the nearest offered level, breaking a tie towards {@link #HIGH}. Only {@link #NONE} can map to
     * {@code NONE}.
     */
    public Optional<ReasoningEffort> nearestOf(Collection<ReasoningEffort> offered) {

        return offered.stream()
                .filter(effort -> effort != NONE || this == NONE)
                .min(Comparator.comparingInt(this::distanceTo).thenComparingInt(HIGH::distanceTo));
    }

    private int distanceTo(ReasoningEffort other) {
        List<ReasoningEffort> scale = List.of(values());
        return Math.abs(scale.indexOf(other) - scale.indexOf(this));
    }
}
