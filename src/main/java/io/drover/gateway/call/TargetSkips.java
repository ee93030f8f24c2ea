package io.drover.gateway.call;

import io.drover.common.CallFailure;
import io.drover.ledger.SkippedTarget;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.resilience.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Collects the targets that a call was not sent to, and why. */
public final class TargetSkips {
    private static final int MAX_LISTED = 10;

    /** @param key the id of the provider key, or an empty string if the reason holds for the whole deployment */
    private record Skip(String model, Deployment deployment, String key, String reason, String message) {
        boolean covers(Target target) {
            return deployment.id().equals(target.deployment().id())
                    && (key.isEmpty() || key.equals(target.key().id()));
        }
    }

    private final List<Skip> ineligible = new ArrayList<>(0);
    private final List<Skip> heldBack = new ArrayList<>(0);

    TargetSkips() {}

    /** Adds a deployment that was left out of the plan. */
    public void addIneligible(Model model, Deployment deployment, CallFailure rejection) {
        Skip skip = new Skip(model.name(), deployment, "", reasonFor(rejection, false), rejection.getMessage());
        if (!ineligible.contains(skip)) {
            ineligible.add(skip);
        }
    }

    /** Adds a target whose attempt was stopped before it was sent. Only its first reason is kept. */
    public void addHeldBack(Target target, CallFailure failure, boolean disabled) {
        if (heldBack.size() < MAX_LISTED && heldBack.stream().noneMatch(skip -> skip.covers(target))) {
            String key = switch (failure.kind()) {
                case KEY_SET_ASIDE, NO_QUOTA, QUEUE_FULL -> target.key().id();
                default -> "";
            };
            heldBack.add(new Skip(
                    target.model().name(),
                    target.deployment(),
                    key,
                    reasonFor(failure, disabled),
                    failure.getMessage()));
        }
    }

    /** Forgets a target that gets the call after all, as one does after a wait for quota. */
    void remove(Target target) {
        heldBack.removeIf(skip -> skip.covers(target));
    }

    /**
     * Lists the skipped targets. Those that were held back come first, because they say more about this one call.
     *
     * @param wasNeeded tells by its name whether the call had any use for a model
     * @param toStored makes a message fit to be stored
     */
    public List<SkippedTarget> list(Predicate<String> wasNeeded, UnaryOperator<String> toStored) {
        if (heldBack.isEmpty() && ineligible.isEmpty()) {
            return List.of();
        }
        return Stream.concat(heldBack.stream(), ineligible.stream().filter(skip -> wasNeeded.test(skip.model)))
                .limit(MAX_LISTED)
                .map(skip -> new SkippedTarget(
                        skip.model,
                        skip.deployment.provider().name(),
                        skip.key,
                        skip.reason,
                        toStored.apply(skip.message)))
                .toList();
    }

    private static String reasonFor(CallFailure failure, boolean disabled) {
        return switch (failure.kind()) {
            case BREAKER_OPEN -> disabled ? "disabled" : "breaker";
            case KEY_SET_ASIDE -> "cooldown";
            case NO_QUOTA, QUEUE_FULL -> "quota";
            case FORBIDDEN -> "ineligible";
            default -> failure.kind().label();
        };
    }
}
