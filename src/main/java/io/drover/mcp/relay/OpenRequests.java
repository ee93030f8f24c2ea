package io.drover.mcp.relay;

import io.drover.common.FailureKind;
import io.drover.mcp.upstream.PerKeyLimit;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;

/** Bounds the requests and streams that one key has open on this replica, since only tool calls take the key's limits. */
@Component
final class OpenRequests {

    private static final int MAX_PER_KEY = 1024;

    private final PerKeyLimit limit = new PerKeyLimit(
            MAX_PER_KEY,
            () -> FailureKind.KEY_LIMIT.because(
                    "This key has %d MCP requests open, which is the most.".formatted(MAX_PER_KEY)));

    <T> Flux<T> counted(String keyId, Flux<T> work) {
        return limit.within(keyId, work);
    }
}
