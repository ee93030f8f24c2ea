package io.drover.api;

import io.drover.access.ClientKey;
import io.drover.access.Doorway;
import io.drover.conversation.Failure;
import io.drover.gateway.Batches;
import io.drover.gateway.Uploads;
import io.drover.gateway.call.CallHeaders;
import java.util.List;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Several Chat requests in one. */
@RestController
class BatchController {
    private final Doorway doorway;
    private final Uploads uploads;
    private final Batches batches;

    BatchController(Doorway doorway, Uploads uploads, Batches batches) {
        this.doorway = doorway;
        this.uploads = uploads;
        this.batches = batches;
    }

    @PostMapping({"/v1/batch", "/batch", "/v1/v1/batch"})
    Mono<Void> batch(ServerWebExchange exchange) {
        List<ClientKey> keys = doorway.keysOf(exchange.getRequest());
        if (!new CallHeaders(exchange.getRequest().getHeaders()).memory().isEmpty()) {
            throw Failure.BAD_REQUEST.because(
                    "x-drover-memory cannot be used with a batch, whose entries are no conversation.");
        }
        return batches.inSlot(
                exchange,
                keys,
                inTurn -> uploads.read(exchange.getRequest(), inTurn.get(0).id(), body -> {
                    BatchRequest batch = BatchRequest.of(body);
                    return batches.run(exchange, inTurn, batch.entries(), batch.parallel());
                }));
    }
}
