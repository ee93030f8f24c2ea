package io.drover.provider.spi;

import org.jspecify.annotations.Nullable;

/**
 * An environment variable whose key adds a provider when none is configured.
 *
 * @param baseUrl the address that the key is for, or null if that is the type's default
 * @param primary whether a value that is no key stops Drover. Any other variable may be set for another program, so
 *     such a value is ignored with a warning.
 */
public record KeyVariable(String name, @Nullable String baseUrl, boolean primary) {
    public static KeyVariable primary(String name) {
        return new KeyVariable(name, null, true);
    }

    public static KeyVariable secondary(String name) {
        return new KeyVariable(name, null, false);
    }
}
