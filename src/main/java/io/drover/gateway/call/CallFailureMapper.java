package io.drover.gateway.call;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/** Turns whatever was thrown into a {@link CallFailure}. */
public final class CallFailureMapper {
    private static final Logger log = LoggerFactory.getLogger(CallFailureMapper.class);

    private CallFailureMapper() {}

    /** Returns a {@code CallFailure} unchanged. Any other exception is a bug, which is logged and becomes a 500. */
    public static CallFailure of(Throwable thrown) {
        if (thrown instanceof CallFailure failure) {
            return failure;
        }
        log(thrown);
        return FailureKind.INTERNAL.because("Drover failed to handle this call. Its log has the details.");
    }

    /** Logs the stack trace of a bug. */
    public static void log(Throwable thrown) {
        log.error("A call failed inside Drover", withoutMessage(NestedExceptionUtils.getMostSpecificCause(thrown)));
    }

    /** Returns the type and the stack trace for the log. The message is left out, because it may quote a prompt. */
    public static Throwable withoutMessage(Throwable thrown) {
        Throwable copy = new Throwable(thrown.getClass().getName());
        copy.setStackTrace(thrown.getStackTrace());
        return copy;
    }
}
