package io.drover.api;

import io.drover.common.Digests;
import io.drover.common.FailureKind;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.ownership.OwnedId;
import io.drover.provider.ProviderAccount;
import io.drover.responses.StoredObject;
import io.drover.responses.StoredObjectRepository;
import java.util.Optional;
import java.util.function.BiFunction;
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
    private static final String RESPONSES = "responses";

    /** The routes of calls are left out, so that a wrong method on one of them is still reported as that. */
    private static final String ID = "/{id:(?!input_tokens$|compact$).+}";

    private final StoredObjectRequests requests;
    private final StoredObjectRepository repository;

    ResponsesController(StoredObjectRequests requests, StoredObjectRepository repository) {
        this.requests = requests;
        this.repository = repository;
    }

    @GetMapping(ID)
    Mono<ResponseEntity<byte[]>> get(@PathVariable String id, ServerHttpRequest request) {
        return serve(request, id, (context, response) -> {
            if ("true".equalsIgnoreCase(request.getQueryParams().getFirst("stream"))) {
                throw FailureKind.BAD_REQUEST.because(
                        "Drover does not resume a stream. Read the response without stream.");
            }
            return context.holderOf(response)
                    .map(holder -> context.forward(holder, StoredObjectRequests.NO_BODY, RESPONSES, id))
                    .orElseGet(() -> context.read(response, response.content()));
        });
    }

    @GetMapping("/{id}/input_items")
    Mono<ResponseEntity<byte[]>> listInput(@PathVariable String id, ServerHttpRequest request) {
        return serve(
                request,
                id,
                (context, response) -> context.holderOf(response)
                        .map(holder ->
                                context.forward(holder, StoredObjectRequests.NO_BODY, RESPONSES, id, "input_items"))
                        .orElseGet(() -> context.read(response, response.request())
                                .map(json -> {
                                    String seed = Digests.sha256Hex(id).substring(0, 24);
                                    return ItemList.page(
                                            ResponsesItems.asListed(
                                                    ResponsesItems.inputOf(new LazyJsonObject(json)), seed),
                                            request);
                                })));
    }

    @PostMapping("/{id}/cancel")
    Mono<ResponseEntity<byte[]>> cancel(@PathVariable String id, ServerHttpRequest request) {
        return serve(
                request,
                id,
                (context, response) -> context.holderOf(response)
                        .map(holder -> context.forward(holder, StoredObjectRequests.NO_BODY, RESPONSES, id, "cancel"))
                        .orElseThrow(
                                () -> FailureKind.BAD_REQUEST.because("Only a background response can be cancelled.")));
    }

    /** Drover's copy goes first, so that it is gone even if the provider then fails. */
    @DeleteMapping(ID)
    Mono<ResponseEntity<byte[]>> delete(@PathVariable String id, ServerHttpRequest request) {
        return serve(request, id, (context, response) -> {
            Optional<ProviderAccount> holder = context.holderOf(response);
            if (holder.isEmpty() && response.content() == null) {
                throw StoredObject.notFound(OwnedId.Kind.RESPONSE, id);
            }
            context.reserveFor(response.content());
            return deleteCopy(response)
                    .then(holder.map(account -> context.forward(account, StoredObjectRequests.NO_BODY, RESPONSES, id))
                            .orElseGet(() -> Mono.just(StoredObjectRequests.deletion(id, "response"))));
        });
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

    private Mono<ResponseEntity<byte[]>> serve(
            ServerHttpRequest request,
            String id,
            BiFunction<StoredObjectRequests.Context, StoredObject, Mono<byte[]>> work) {
        return requests.serve(
                request,
                context -> context.find(OwnedId.Kind.RESPONSE, id).flatMap(response -> work.apply(context, response)));
    }
}
