package io.drover.dialect.scan;

/**
 * An additional model that a request names, and that the provider may run within the same call.
 *
 * @param name the provider's name for the model; empty if the provider is left to choose
 * @param outputCap zero if the request sets no cap for this model
 * @param maxUses how many times the model may run
 */
public record SecondaryModel(Role role, String name, long outputCap, long maxUses) {

    public enum Role {
        /** The model may answer instead of the request's own model. */
        FALLBACK,
        /** The request's own model may call this model as a tool, for example as an advisor. */
        TOOL
    }
}
