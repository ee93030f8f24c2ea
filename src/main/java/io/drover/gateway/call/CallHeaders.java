package io.drover.gateway.call;

import io.drover.common.FailureKind;
import io.drover.model.TaskType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/**
 * Reads the request headers in which a caller describes its call. Values are cut to a fixed length, so that they can be
 * recorded.
 */
public final class CallHeaders {
    private static final int DEFAULT_PRIORITY = 3;
    private static final List<String> SESSION_HEADERS = List.of(
            "x-drover-session",
            "x-claude-code-session-id",
            "session-id",
            "session_id",
            "thread-id",
            "x-session-id",
            "x-session-affinity");
    private static final Pattern TRACEPARENT = Pattern.compile("[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}");

    private final HttpHeaders headers;
    private @Nullable String namedSession;

    public CallHeaders(HttpHeaders headers) {
        this.headers = headers;
    }

    public int priority() {
        String given = valueOf("x-drover-priority");
        if (given.isEmpty()) {
            return DEFAULT_PRIORITY;
        }
        if (!given.matches("[1-5]")) {
            throw FailureKind.BAD_REQUEST.because(
                    "x-drover-priority must be a whole number from 1 (most urgent) to 5.");
        }
        return Integer.parseInt(given);
    }

    public boolean allowsFallbacks() {
        return parseOnOff("x-drover-fallback").orElse(true);
    }

    /** Returns whether the caller opts in to the reply cache or out of it, or empty if the caller does neither. */
    public Optional<Boolean> cachePreference() {
        return parseOnOff("x-drover-cache");
    }

    public @Nullable TaskType task() {
        String given = valueOf("x-drover-task");
        return given.isEmpty()
                ? null
                : TaskType.fromLabel(given)
                        .orElseThrow(() -> FailureKind.BAD_REQUEST.because(
                                "x-drover-task must be code, summary, qa, math, translation or multimodal."));
    }

    public @Nullable Long deadlineMillis() {
        String given = valueOf("x-drover-deadline-ms");
        if (given.isEmpty()) {
            return null;
        }
        if (!given.matches("0*[1-9]\\d{0,8}")) {
            throw FailureKind.BAD_REQUEST.because(
                    "x-drover-deadline-ms must be a whole number of milliseconds, from 1 to 999999999.");
        }
        return Long.valueOf(given);
    }

    /** Accepts an exponent too, because many languages print small numbers with one. */
    public @Nullable BigDecimal maxCostUsd() {
        String given = valueOf("x-drover-max-cost-usd");
        if (given.isEmpty()) {
            return null;
        }
        if (!given.matches("(\\d{1,9}(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d{1,2})?")) {
            throw FailureKind.BAD_REQUEST.because(
                    "x-drover-max-cost-usd must be a number of dollars that is not negative, such as 0.05.");
        }
        return new BigDecimal(given);
    }

    /** Returns the id of a stored conversation, or an empty string if the call names none. */
    public String conversationId() {
        return valueOf("x-drover-memory");
    }

    /**
     * Returns the id of the call's session, or an empty string if it belongs to none.
     *
     * @param cacheKey the request's {@code prompt_cache_key}, which is used if no header names a session
     */
    public String sessionOr(@Nullable String cacheKey) {
        if (namedSession == null) {
            namedSession = firstOf(SESSION_HEADERS);
        }
        if (!namedSession.isEmpty()) {
            return namedSession;
        }
        return cacheKey == null ? conversationId() : StorableText.of(cacheKey);
    }

    /** Returns the first product in {@code User-Agent}, without its version. */
    public String client() {
        String agent = valueOf("user-agent");
        int slash = agent.indexOf('/');
        return slash < 0 ? agent : agent.substring(0, slash);
    }

    public String requestId() {
        return valueOf("x-request-id");
    }

    /** Returns the {@code traceparent} header, or an empty string if it is missing or malformed. */
    public String traceparent() {
        String given = valueOf("traceparent");
        return !given.isEmpty() && TRACEPARENT.matcher(given).matches() ? given : "";
    }

    public String traceId() {
        String traceparent = traceparent();
        return traceparent.isEmpty() ? valueOf("x-trace-id") : traceIdIn(traceparent);
    }

    public static String traceIdIn(String traceparent) {
        return traceparent.isEmpty() ? "" : traceparent.substring(3, 35);
    }

    private String firstOf(List<String> names) {
        for (String name : names) {
            String value = valueOf(name);
            if (!value.isEmpty()) {
                return value;
            }
        }
        return "";
    }

    private Optional<Boolean> parseOnOff(String name) {
        return switch (valueOf(name).toLowerCase(Locale.ROOT)) {
            case "" -> Optional.empty();
            case "on" -> Optional.of(true);
            case "off" -> Optional.of(false);
            default -> throw FailureKind.BAD_REQUEST.because(name + " must be on or off.");
        };
    }

    private String valueOf(String name) {
        String value = headers.getFirst(name);
        return value == null ? "" : StorableText.of(value.strip());
    }
}
