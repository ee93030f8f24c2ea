package io.drover.api.objects;

import static io.drover.ownership.OwnedId.Kind.CONVERSATION;

import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.gateway.files.ObjectProviderSelector;
import io.drover.ownership.OwnedId;
import io.drover.provider.ProviderAccount;
import io.drover.responses.ConversationService;
import io.drover.responses.StoredObject;
import io.drover.responses.StoredObjectRepository;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/**
 * Serves OpenAI's conversations. A request for one that a provider holds is passed on, and a change is then made in Drover's
 * copy too.
 */
@RestController
@RequestMapping({"/v1/conversations", "/conversations", "/v1/v1/conversations"})
class ConversationsController {
    private static final String ITEMS = "items";

    private final StoredObjectRequests requests;
    private final ConversationCreator creator;
    private final ConversationService conversations;
    private final StoredObjectRepository repository;

    ConversationsController(
            StoredObjectRequests requests,
            ConversationCreator creator,
            ConversationService conversations,
            StoredObjectRepository repository) {
        this.requests = requests;
        this.creator = creator;
        this.conversations = conversations;
        this.repository = repository;
    }

    @PostMapping
    Mono<ResponseEntity<byte[]>> create(ServerHttpRequest request) {
        String model = ObjectProviderSelector.modelIn(request);
        return requests.serve(request, context -> context.withBody(body -> creator.create(context, model, body)));
    }

    @GetMapping("/{id}")
    Mono<ResponseEntity<byte[]>> get(@PathVariable String id, ServerHttpRequest request) {
        return requests.forwardOrServe(
                request, CONVERSATION, id, List.of(), (context, found) -> withoutItems(context, id));
    }

    @PostMapping("/{id}")
    Mono<ResponseEntity<byte[]>> update(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(
                request,
                CONVERSATION,
                id,
                (context, found) -> context.withBody(body -> {
                    byte[] metadata = ConversationCreator.metadataIn(body);
                    context.reserveFor(found.content());
                    return change(
                            context,
                            found,
                            body,
                            copy -> conversations.edit(copy, json -> json.setBytes("metadata", metadata)));
                }));
    }

    @DeleteMapping("/{id}")
    Mono<ResponseEntity<byte[]>> delete(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(
                request,
                CONVERSATION,
                id,
                (context, found) -> context.delete(
                        found,
                        Mono.defer(() -> repository.remove(found.owner().keyId(), List.of(id))),
                        "conversation.deleted"));
    }

    @GetMapping("/{id}/items")
    Mono<ResponseEntity<byte[]>> listItems(@PathVariable String id, ServerHttpRequest request) {
        return requests.forwardOrServe(
                request,
                CONVERSATION,
                id,
                List.of(ITEMS),
                (context, found) -> itemsOf(context, found).map(items -> ItemList.page(items, request)));
    }

    @PostMapping("/{id}/items")
    Mono<ResponseEntity<byte[]>> addItems(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(
                request,
                CONVERSATION,
                id,
                (context, found) -> context.withBody(body -> ConversationCreator.itemsIn(context, body)
                        .flatMap(given -> append(context, found, body, given))));
    }

    @GetMapping("/{id}/items/{item}")
    Mono<ResponseEntity<byte[]>> getItem(
            @PathVariable String id, @PathVariable String item, ServerHttpRequest request) {
        return requests.forwardOrServe(
                request,
                CONVERSATION,
                id,
                List.of(ITEMS, item),
                (context, found) -> itemsOf(context, found).map(items -> items.get(ItemList.indexOf(item, items))));
    }

    @DeleteMapping("/{id}/items/{item}")
    Mono<ResponseEntity<byte[]>> deleteItem(
            @PathVariable String id, @PathVariable String item, ServerHttpRequest request) {
        return requests.serve(request, CONVERSATION, id, (context, found) -> {
            context.reserveFor(found.content());
            return change(
                    context,
                    found,
                    StoredObjectRequests.NO_BODY,
                    copy -> conversations.editItems(copy, items -> items.remove(ItemList.indexOf(item, items))),
                    ITEMS,
                    item);
        });
    }

    /** A holder gives the items their ids, so Drover's copy takes them from its answer. */
    private Mono<byte[]> append(
            StoredObjectRequests.Context context, StoredObject found, byte[] body, List<byte[]> given) {
        context.reserveFor(found.content());
        OwnedId owner = found.owner();
        Optional<ProviderAccount> holder = context.holderOf(found);
        if (holder.isPresent()) {
            return context.forward(holder.get(), context.masked(body), owner, List.of(ITEMS))
                    .delayUntil(list -> conversations.append(
                            owner, ResponsesItems.split(new LazyJsonObject(list).getBytes("data"))));
        }
        List<byte[]> items = ConversationService.asListed(given);
        return conversations.append(owner.withoutAccount(), items).thenReturn(ItemList.of(items, false));
    }

    /** Makes a change that is answered with the conversation. */
    private Mono<byte[]> change(
            StoredObjectRequests.Context context,
            StoredObject found,
            byte[] body,
            Function<OwnedId, Mono<Void>> edit,
            String... path) {
        OwnedId owner = found.owner();
        return context.holderOf(found)
                .map(holder -> context.forward(holder, context.masked(body), owner, List.of(path))
                        .delayUntil(reply -> edit.apply(owner)))
                .orElseGet(() ->
                        edit.apply(owner.withoutAccount()).then(Mono.defer(() -> withoutItems(context, owner.id()))));
    }

    private static Mono<byte[]> withoutItems(StoredObjectRequests.Context context, String id) {
        return context.find(CONVERSATION, id)
                .flatMap(found -> context.read(found, found.content()))
                .map(json -> {
                    LazyJsonObject conversation = new LazyJsonObject(json);
                    conversation.remove("input");
                    return conversation.toBytes();
                });
    }

    private static Mono<List<byte[]>> itemsOf(StoredObjectRequests.Context context, StoredObject found) {
        return context.read(found, found.content()).map(json -> ResponsesItems.inputOf(new LazyJsonObject(json)));
    }
}
