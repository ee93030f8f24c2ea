package io.drover.api.objects;

import static io.drover.ownership.OwnedId.Kind.RESPONSE;

import io.drover.common.Digests;
import io.drover.common.FailureKind;
import io.drover.config.Guardrail;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.gateway.jobs.JobPoller;
import io.drover.jobs.JobKind;
import io.drover.ownership.OwnedId;
import io.drover.responses.StoredObject;
import io.drover.responses.StoredObjectRepository;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Serves a stored response, from the provider if that holds it, and otherwise from Drover's copy. */
@RestController
@RequestMapping({"/v1/responses", "/responses", "/v1/v1/responses"})
class ResponsesController {
    /** The routes of calls are left out, so that a wrong method on one of them is still reported as that. */
    private static final String ID = "/{id:(?!input_tokens$|compact$).+}";

    private final StoredObjectRequests requests;
    private final StoredObjectRepository repository;
    private final JobPoller poller;

    ResponsesController(StoredObjectRequests requests, StoredObjectRepository repository, JobPoller poller) {
        this.poller = poller;
        this.requests = requests;
        this.repository = repository;
    }

    @GetMapping(ID)
    Mono<ResponseEntity<byte[]>> get(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(request, RESPONSE, id, (context, response) -> {
            if ("true".equalsIgnoreCase(request.getQueryParams().getFirst("stream"))) {
                throw FailureKind.BAD_REQUEST.because(
                        "Drover does not resume a stream. Read the response without stream.");
            }
            // The provider's copy has placeholders where Drover's has the values.
            if (response.content() != null
                    && context.hasGuardrail(guardrail -> guardrail.action() == Guardrail.Action.MASK)) {
                return context.read(response, response.content());
            }
            return context.forwardOrElse(response, List.of(), () -> context.read(response, response.content()));
        });
    }

    @GetMapping("/{id}/input_items")
    Mono<ResponseEntity<byte[]>> listInput(@PathVariable String id, ServerHttpRequest request) {
        return requests.forwardOrServe(
                request,
                RESPONSE,
                id,
                List.of("input_items"),
                (context, response) -> context.read(response, response.request())
                        .map(json -> ItemList.page(inputItemsOf(id, json), request)));
    }

    @PostMapping("/{id}/cancel")
    Mono<ResponseEntity<byte[]>> cancel(@PathVariable String id, ServerHttpRequest request) {
        return requests.forwardOrServe(
                request,
                RESPONSE,
                id,
                List.of("cancel"),
                (context, response) ->
                        Mono.error(FailureKind.BAD_REQUEST.because("Only a background response can be cancelled.")));
    }

    @DeleteMapping(ID)
    Mono<ResponseEntity<byte[]>> delete(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(request, RESPONSE, id, (context, response) -> {
            context.reserveFor(response.content());
            return poller.requireSettled(JobKind.BACKGROUND_RESPONSE, id)
                    .then(Mono.defer(() -> context.delete(response, deleteCopy(response), "response")));
        });
    }

    /** The ids that are added follow from the response's, so that they are the same on every page. */
    private static List<byte[]> inputItemsOf(String id, byte[] request) {
        return ResponsesItems.asListed(
                ResponsesItems.inputOf(new LazyJsonObject(request)),
                Digests.sha256Hex(id).substring(0, 24));
    }

    private Mono<Void> deleteCopy(StoredObject response) {
        OwnedId owner = response.owner();
        return Mono.justOrEmpty(response.content())
                .flatMap(repository::read)
                .flatMapIterable(json -> ResponsesItems.outputOf(new LazyJsonObject(json)))
                .map(ResponsesItems::idOf)
                .concatWithValues(owner.id())
                .concatWith(Mono.justOrEmpty(response.otherId()))
                .collectList()
                .flatMap(ids -> repository.remove(owner.keyId(), ids));
    }
}
