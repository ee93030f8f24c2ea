package io.drover.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the parsing of providers' rate limit headers. */
class ProviderRateLimitParserTest {

    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        7                             | PT7S
        0.25                          | PT0.25S
        20ms                          | PT0.02S
        1m26.5s                       | PT86.5S
        1h0m0s                        | PT1H
        2026-01-01T00:00:09Z          | PT9S
        2025-01-01T00:00:00Z          | PT0S
        Thu, 01 Jan 2026 00:01:00 GMT | PT1M
        soon                          |
        -1                            |
        5 days                        |
        12:30                         |
        99999999999999999999          |
        """)
    void readsEveryFormOfAWaitAndIgnoresTheRest(String text, @Nullable Duration wait) {
        assertThat(read(Map.of("retry-after", text)).retryAfter()).isEqualTo(wait);
    }

    @Test
    void millisecondsBeatSeconds() {
        assertThat(read(Map.of("retry-after", "1", "retry-after-ms", "150")).retryAfter())
                .hasMillis(150);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"x-ratelimit-%s-tokens", "anthropic-ratelimit-tokens-%s", "anthropic-ratelimit-input-tokens-%s"})
    void readsEachProvidersNamesForTokens(String name) {
        ProviderRateLimitParser headers = read(Map.of(
                name.replace("%s", "limit"),
                "900",
                name.replace("%s", "remaining"),
                "40",
                name.replace("%s", "reset"),
                "3s"));

        assertThat(headers.tokens()).isEqualTo(new ProviderRateLimitParser.Window(900, 40, Duration.ofSeconds(3)));
        assertThat(headers.requests()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "many", ""})
    void anInvalidCountIsIgnored(String count) {
        assertThat(read(Map.of("x-ratelimit-remaining-requests", count)).requests())
                .isNull();
    }

    @Test
    void aWaitOfZeroMillisecondsFallsBackToTheWaitInSeconds() {
        assertThat(read(Map.of("retry-after", "2", "retry-after-ms", "0")).retryAfter())
                .hasSeconds(2);
    }

    private static ProviderRateLimitParser read(Map<String, String> headers) {
        return new ProviderRateLimitParser(headers::get, NOW);
    }
}
