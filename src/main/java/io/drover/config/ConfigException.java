package io.drover.config;

/** An error in the configuration. Its message names the file, the setting and the fix, and never contains a secret. */
public final class ConfigException extends RuntimeException {

    public ConfigException(String message) {
        super(message, null, false, false);
    }
}
