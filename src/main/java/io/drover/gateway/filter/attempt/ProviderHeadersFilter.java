package io.drover.gateway.filter.attempt;

import io.drover.common.Dialect;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.AttemptFilter;
import io.drover.gateway.call.Call;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Sets the headers for the provider: those of the caller's that may pass, and the configured ones. */
@Component
public final class ProviderHeadersFilter implements AttemptFilter {
    /** These headers enable features or keep a provider's cache warm. None of them identifies an account. */
    private static final Map<Dialect, Pattern> FORWARDED_HEADERS = Map.of(
            Dialect.MESSAGES, Pattern.compile("(?i)anthropic-(?!.*(key|organization|workspace|user-profile)).*"),
            Dialect.CONVERSE, Pattern.compile("(?i)anthropic-beta"),
            Dialect.CHAT, Pattern.compile("(?i)openai-beta"),
            Dialect.RESPONSES,
                    Pattern.compile(
                            "(?i)openai-beta|x-codex-.*|x-openai-internal-codex-.*|originator|session-id|thread-id"));

    @Override
    public Mono<Void> filter(Attempt attempt, Mono<Void> next) {
        Call call = attempt.call();
        Dialect dialect = attempt.request().dialect();
        Map<String, String> headers = attempt.providerHeaders();
        Pattern forwarded = FORWARDED_HEADERS.get(dialect);
        // Converse carries the betas of a Messages caller to Claude.
        Dialect sourceDialect = dialect == Dialect.CONVERSE ? Dialect.MESSAGES : dialect;
        if (forwarded != null && sourceDialect == call.endpoint().dialect()) {
            call.request().http().getHeaders().forEach((name, values) -> {
                if (forwarded.matcher(name).matches()) {
                    headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values));
                }
            });
        }
        if (!call.traceparent().isEmpty()) {
            headers.put("traceparent", call.traceparent());
        }
        attempt.target().provider().addHeaders(headers);
        return next;
    }
}
