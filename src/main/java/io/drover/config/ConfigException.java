package io.drover.config;

/** A fault in the configuration. Its message names the file, the key and the fix, and never holds a secret. */
public final class ConfigException extends RuntimeException {

    public ConfigException(String message) {
        super(message, null, false, false);
    }
}
