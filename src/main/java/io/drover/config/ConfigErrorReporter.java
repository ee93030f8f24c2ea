package io.drover.config;

import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a configuration error at start-up as one message, with no stack trace. */
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class ConfigErrorReporter implements SpringBootExceptionReporter {
    @Override
    public boolean reportException(Throwable failure) {
        if (NestedExceptionUtils.getMostSpecificCause(failure) instanceof ConfigException error) {
            System.err.println("Drover cannot start. " + error.getMessage());
            return true;
        }
        return false;
    }
}
