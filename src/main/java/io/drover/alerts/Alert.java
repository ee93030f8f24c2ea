package io.drover.alerts;

/** Something that an operator should hear of. It is published as an application event, often from an event loop. */
public record Alert(Kind kind, String subject, String text) {
    public enum Kind {
        BREAKER_OPENED,
        BREAKER_CLOSED,
        CANARY_ROLLED_BACK,
        PROVIDER_KEY_IN_COOLDOWN,
        BUDGET_NEARLY_SPENT,
        BUDGET_SPENT,
        DAILY_COST_PASSED
    }
}
