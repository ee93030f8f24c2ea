package io.drover.api.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.access.ClientKey;
import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.common.Operation;
import io.drover.common.ProviderApi;
import io.drover.config.LiveConfig;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.dialect.scan.FileIdScanner;
import io.drover.gateway.files.ObjectProviderSelector;
import io.drover.gateway.responses.StateReferences;
import io.drover.model.Deployment;
import io.drover.ownership.OwnedId;
import io.drover.provider.Provider;
import io.drover.provider.ProviderAccount;
import io.drover.responses.ConversationService;
import io.drover.responses.StoredObjectRepository;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Makes a conversation at a provider that keeps them, or else in Drover. */
@Component
final class ConversationCreator {
    private static final int MAX_ITEMS_PER_REQUEST = 1000;

    private final LiveConfig config;
    private final StoredObjectRepository repository;
    private final ConversationService conversations;
    private final Clock clock;

    ConversationCreator(
            LiveConfig config, StoredObjectRepository repository, ConversationService conversations, Clock clock) {
        this.config = config;
        this.repository = repository;
        this.conversations = conversations;
        this.clock = clock;
    }

    /** @param model the model whose provider is to hold the conversation, or null for the first provider that can */
    Mono<byte[]> create(StoredObjectRequests.Context context, @Nullable String model, byte[] body) {
        byte[] metadata = metadataIn(body);
        // Items that stay in Drover leave only within a call, where every guardrail runs and masked values come back.
        boolean staysInDrover = context.isGuarded() && repository.isEnabled();
        Optional<ProviderAccount> account = providersFor(context.key(), model)
                .findFirst()
                .filter(provider ->
                        !staysInDrover && provider.knownType().adapter().storesConversations())
                .map(provider -> new ProviderAccount(provider, provider.keys().get(0)));
        return itemsIn(context, body)
                .flatMap(items -> Mono.justOrEmpty(account)
                        .flatMap(holder -> createAt(holder, context, body, items))
                        .switchIfEmpty(Mono.defer(() -> createInDrover(context.key(), metadata, items))));
    }

    /**
     * Returns the {@code items} of a body, with each {@code item_reference} replaced by Drover's copy of its item. The result
     * fails with a 404 if there is no such copy, or if an item or a file is another key's.
     */
    static Mono<List<byte[]>> itemsIn(StoredObjectRequests.Context context, byte[] body) {
        byte[] itemsJson = new LazyJsonObject(body).getBytes("items");
        List<byte[]> items = ResponsesItems.split(itemsJson);
        if (items.size() > MAX_ITEMS_PER_REQUEST) {
            throw FailureKind.BAD_REQUEST.because("items may have " + MAX_ITEMS_PER_REQUEST + " entries at most.");
        }
        Set<String> fileIds = FileIdScanner.idsIn(itemsJson);
        return context.refuseForeignFiles(fileIds)
                .thenMany(Flux.fromIterable(items))
                .concatMap(item -> {
                    String id = StateReferences.idReferredToBy(item);
                    if (id.isEmpty()) {
                        return Mono.just(item);
                    }
                    return new LazyJsonObject(item).getText("type").equals("reasoning")
                            ? context.refuseIfForeign(id).thenReturn(item)
                            : context.find(OwnedId.Kind.ITEM, id)
                                    .flatMap(found -> context.read(found, found.content()));
                })
                .collectList();
    }

    static byte[] metadataIn(byte[] body) {
        byte[] metadata = new LazyJsonObject(body).getBytes("metadata");
        if (metadata[0] != '{' && metadata[0] != 'n') {
            throw FailureKind.BAD_REQUEST.because("metadata must be a JSON object.");
        }
        return metadata[0] == '{' ? metadata : "{}".getBytes(UTF_8);
    }

    private Stream<Provider> providersFor(ClientKey key, @Nullable String model) {
        ObjectProviderSelector selector = ObjectProviderSelector.of(key, config.current());
        if (model == null) {
            return selector.providers()
                    .filter(provider -> provider.knownType().adapter().storesConversations());
        }
        return selector.deploymentsOf(selector.modelNamed(model))
                .filter(deployment ->
                        deployment.apiFor(Dialect.RESPONSES, Operation.GENERATE, false) == ProviderApi.RESPONSES)
                .map(Deployment::provider);
    }

    /** The result is empty if the provider has no such route, as a proxy or an older API version may not. */
    private Mono<byte[]> createAt(
            ProviderAccount holder, StoredObjectRequests.Context context, byte[] body, List<byte[]> items) {
        return context.forward(holder, context.masked(body), StoredObjectRequests.CONVERSATIONS)
                .onErrorComplete(
                        error -> error instanceof CallFailure failure && failure.kind() == FailureKind.NOT_FOUND)
                .delayUntil(conversation -> {
                    String id = Json.text(JsonTrees.parseReply(conversation), "id");
                    return conversations.create(
                            OwnedId.of(id, OwnedId.Kind.CONVERSATION, context.key(), holder.name()),
                            conversation,
                            items);
                });
    }

    private Mono<byte[]> createInDrover(ClientKey key, byte[] metadata, List<byte[]> items) {
        if (!repository.isEnabled()) {
            throw FailureKind.BAD_REQUEST.because(
                    "No provider for this request keeps conversations, and Drover keeps none, since responses.enabled is false.");
        }
        String id = Ids.next("conv" + ReasoningEnvelope.GENERATED_ID_MARKER);
        LazyJsonObject conversation = new LazyJsonObject(Json.toBytes(Json.object()
                .put("id", id)
                .put("object", "conversation")
                .put("created_at", clock.instant().getEpochSecond())));
        conversation.setBytes("metadata", metadata);
        byte[] json = conversation.toBytes();
        return conversations
                .create(OwnedId.of(id, OwnedId.Kind.CONVERSATION, key, null), json, items)
                .thenReturn(json);
    }
}
