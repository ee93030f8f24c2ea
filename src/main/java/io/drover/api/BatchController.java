package io.drover.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.drover.access.ClientKey;
import io.drover.access.Doorway;
import io.drover.conversation.Failure;
import io.drover.dialect.Json;
import io.drover.dialect.JsonCursor;
import io.drover.gateway.Batches;
import io.drover.gateway.Downloads;
import io.drover.gateway.Uploads;
import io.drover.gateway.call.CallHeaders;
import io.drover.gateway.call.Errand;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.core.JacksonException;

/** Several Chat requests in one. */
@RestController
class BatchController {
    /** @param body the reply or the error, as a call of its own would have had it */
    record Result(
            String callId,
            int status,
            @JsonRawValue String body,
            @Nullable BigDecimal costUsd,
            long latencyMs) {}

    record Results(List<Result> results) {}

    private final Doorway doorway;
    private final Uploads uploads;
    private final Downloads downloads;
    private final Batches batches;

    BatchController(Doorway doorway, Uploads uploads, Downloads downloads, Batches batches) {
        this.doorway = doorway;
        this.uploads = uploads;
        this.downloads = downloads;
        this.batches = batches;
    }

    @PostMapping({"/v1/batch", "/batch", "/v1/v1/batch"})
    Mono<Results> batch(ServerWebExchange exchange) {
        List<ClientKey> keys = doorway.keysOf(exchange.getRequest());
        if (!new CallHeaders(exchange.getRequest().getHeaders()).memory().isEmpty()) {
            throw Failure.BAD_REQUEST.because(
                    "x-drover-memory cannot be used with a batch, whose entries are no conversation.");
        }
        return uploads.read(exchange.getRequest(), keys.get(0).id(), body -> {
                    BatchRequest batch = BatchRequest.of(body);
                    return batches.run(exchange, keys, batch.entries(), batch.parallel());
                })
                .doOnNext(results -> downloads.count(
                        exchange.getRequest(),
                        results.stream()
                                .mapToLong(result -> result.body().length)
                                .sum()))
                .map(results -> new Results(
                        results.stream().map(BatchController::resultOf).toList()));
    }

    /** A provider's error may be a page of any kind, which goes in as a string. */
    private static Result resultOf(Errand.Result result) {
        String text = new String(result.body(), UTF_8);
        return new Result(
                result.callId(),
                result.status(),
                isObject(result.body()) ? text : Json.MAPPER.stringNode(text).toString(),
                result.costUsd(),
                result.latencyMs());
    }

    /** Without a tree, which would take many times the reply's size. */
    private static boolean isObject(byte[] body) {
        try (JsonCursor json = new JsonCursor(body, 0, body.length)) {
            boolean object = json.isObject();
            json.end();
            return object && !json.hasMore();
        } catch (JacksonException e) {
            return false;
        }
    }
}
