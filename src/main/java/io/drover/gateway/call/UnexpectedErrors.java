package io.drover.gateway.call;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/** Turns whatever was thrown into a {@link CallFailure}. */
public final class UnexpectedErrors {
    private static final Logger log = LoggerFactory.getLogger(UnexpectedErrors.class);

    private UnexpectedErrors() {}

    /** What is not one already is a bug. Its stack is logged, but not its message, which may quote a prompt. */
    public static CallFailure of(Throwable thrown) {
        if (thrown instanceof CallFailure failure) {
            return failure;
        }
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(thrown);
        Throwable wordless = new Throwable(cause.getClass().getName());
        wordless.setStackTrace(cause.getStackTrace());
        log.error("A call failed inside Drover", wordless);
        return FailureKind.INTERNAL.because("Drover failed to handle this call. Its log has the details.");
    }
}
