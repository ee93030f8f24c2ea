package io.drover.ledger;

/**
 * The ledger's record of a target that a call was not sent to.
 *
 * @param providerKey the id of the provider key, or an empty string if the reason holds for all the deployment's keys
 * @param reason {@code breaker}, {@code cooldown}, {@code disabled}, {@code quota}, {@code ineligible}, or a failure's
 *     label, such as {@code inexpressible}
 * @param message Drover's explanation. It may quote a part of the request, so it must never be logged.
 */
public record SkippedTarget(String model, String provider, String providerKey, String reason, String message) {
    @Override
    public String toString() {
        return "SkippedTarget[" + model + ", " + provider + ", " + reason + "]";
    }
}
