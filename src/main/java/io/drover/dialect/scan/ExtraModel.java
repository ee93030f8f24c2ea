package io.drover.dialect.scan;

/**
 * A model that a request names beside its own, and that the provider may run within the same call.
 *
 * @param name as the provider knows it; empty where the provider is left to choose
 * @param outputCap zero if the request sets none for this model
 * @param maxUses how often it may run
 */
public record ExtraModel(Role role, String name, long outputCap, long maxUses) {

    public enum Role {
        /** It may answer in place of the request's own model. */
        FALLBACK,
        /** The request's own model may call it, as it does an advisor. */
        TOOL
    }
}
