package io.drover.dialect.translation;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.dialect.eventstream.BedrockExceptions;
import java.util.LinkedHashMap;
import java.util.Map;

/** The status, headers and body that report a failure in one dialect. */
public record ErrorReply(int status, Map<String, String> headers, String body) {
    public static ErrorReply of(CallFailure failure, Dialect dialect) {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("content-type", "application/json");
        failure.retryAfterSeconds().ifPresent(seconds -> headers.put("retry-after", Long.toString(seconds)));
        if (failure.kind().isFutileToRetry()) {
            headers.put("x-should-retry", "false");
        }
        CallFailure.ProviderResponse original = failure.providerResponse();
        if (dialect == Dialect.CONVERSE) {
            headers.put(
                    "x-amzn-errortype", BedrockExceptions.nameOf(failure.kind().status()));
        } else if (original != null && original.dialect() == dialect) {
            return new ErrorReply(original.status(), headers, original.body());
        }
        return new ErrorReply(
                failure.kind().status(),
                headers,
                Protocols.of(dialect).errorBody(failure).toString());
    }
}
