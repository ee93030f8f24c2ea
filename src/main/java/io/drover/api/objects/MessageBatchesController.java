package io.drover.api.objects;

import static io.drover.jobs.JobKind.MESSAGE_BATCH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.config.LiveConfig;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.gateway.files.BatchInputReader;
import io.drover.gateway.jobs.BatchStarter;
import io.drover.signin.PublicUrl;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.StringNode;

/** Serves Anthropic's message batches, which the provider runs. Drover's own batches are at {@code /v1/batch}. */
@RestController
@RequestMapping({MessageBatchesController.PATH, "/messages/batches", "/v1/v1/messages/batches"})
class MessageBatchesController {

    static final String PATH = "/v1/messages/batches";

    private final StoredObjectRequests requests;
    private final ProviderBatchRequests batches;
    private final BatchInputReader inputReader;
    private final BatchStarter starter;
    private final LiveConfig config;

    MessageBatchesController(
            StoredObjectRequests requests,
            ProviderBatchRequests batches,
            BatchInputReader inputReader,
            BatchStarter starter,
            LiveConfig config) {
        this.requests = requests;
        this.batches = batches;
        this.inputReader = inputReader;
        this.starter = starter;
        this.config = config;
    }

    @PostMapping
    Mono<ResponseEntity<byte[]>> create(ServerHttpRequest request) {
        return requests.serve(
                request,
                context -> inputReader
                        .readRequests(
                                request,
                                context.keys(),
                                checked -> starter.start(
                                        new BatchStarter.NewBatch(
                                                MESSAGE_BATCH,
                                                checked.account(),
                                                checked.input(),
                                                "",
                                                context.key(),
                                                request.getHeaders()),
                                        Mono.defer(() -> context.forward(
                                                checked.account(), checked.body(), MESSAGE_BATCH.path()))))
                        .map(created -> viewFor(request).show(new LazyJsonObject(created), false)));
    }

    @GetMapping
    Mono<ResponseEntity<byte[]>> list(ServerHttpRequest request) {
        return requests.serve(
                request, context -> batches.list(context, MESSAGE_BATCH, viewFor(request), request, "after_id"));
    }

    @GetMapping("/{id}")
    Mono<ResponseEntity<byte[]>> get(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(request, context -> batches.forward(context, MESSAGE_BATCH, viewFor(request), id));
    }

    @PostMapping("/{id}/cancel")
    Mono<ResponseEntity<byte[]>> cancel(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(
                request, context -> batches.forward(context, MESSAGE_BATCH, viewFor(request), id, "cancel"));
    }

    @DeleteMapping("/{id}")
    Mono<ResponseEntity<byte[]>> delete(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(request, context -> batches.delete(context, MESSAGE_BATCH, id));
    }

    @GetMapping("/{id}/results")
    Mono<Void> results(@PathVariable String id, ServerHttpRequest request, ServerHttpResponse response) {
        return requests.serveDownload(
                request,
                context -> batches.find(context, MESSAGE_BATCH, id)
                        .flatMap(job -> context.download(
                                ProviderBatchRequests.holderOf(context, job.owner()),
                                response,
                                MESSAGE_BATCH.path(id, "results"))));
    }

    /** Anthropic's SDKs send their key to whatever {@code results_url} says, so that must be Drover. */
    private ProviderBatchRequests.View viewFor(ServerHttpRequest request) {
        PublicUrl drover = PublicUrl.of(config.current().settings(), request);
        return (batch, charged) -> {
            if (!batch.getText("results_url").isEmpty()) {
                String id = UriUtils.encode(batch.getText("id"), UTF_8);
                batch.set("results_url", StringNode.valueOf(drover.resolve(PATH + "/" + id + "/results")));
            }
            return batch.toBytes();
        };
    }
}
