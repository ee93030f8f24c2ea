package io.drover.api;

import io.drover.access.ClientKey;
import io.drover.access.RequestAuthenticator;
import io.drover.common.FailureKind;
import io.drover.gateway.batch.BatchService;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.gateway.call.CallHeaders;
import java.util.List;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Serves {@code /v1/batch}, which runs several Chat requests from one HTTP request. */
@RestController
class BatchController {
    private final RequestAuthenticator authenticator;
    private final RequestBodyReader bodyReader;
    private final BatchService batches;

    BatchController(RequestAuthenticator authenticator, RequestBodyReader bodyReader, BatchService batches) {
        this.authenticator = authenticator;
        this.bodyReader = bodyReader;
        this.batches = batches;
    }

    @PostMapping({"/v1/batch", "/batch", "/v1/v1/batch"})
    Mono<Void> batch(ServerWebExchange exchange) {
        List<ClientKey> keys = authenticator.authenticate(exchange.getRequest());
        if (!new CallHeaders(exchange.getRequest().getHeaders())
                .conversationId()
                .isEmpty()) {
            throw FailureKind.BAD_REQUEST.because(
                    "x-drover-memory cannot be used with a batch, whose entries are no conversation.");
        }
        return batches.withConcurrencySlot(
                exchange,
                keys,
                orderedKeys -> bodyReader.read(
                        exchange.getRequest(), orderedKeys.get(0).id(), body -> {
                            BatchRequest batch = BatchRequest.parse(body);
                            return batches.run(exchange, orderedKeys, batch.entries(), batch.parallel());
                        }));
    }
}
