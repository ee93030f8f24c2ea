package io.drover.api.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.access.ClientKey;
import io.drover.access.RequestAuthenticator;
import io.drover.api.ControllerRateLimiter;
import io.drover.api.JsonBodyReader;
import io.drover.config.Guardrail;
import io.drover.config.LiveConfig;
import io.drover.dialect.json.Json;
import io.drover.gateway.body.ControllerReplyMemoryLimiter;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.gateway.call.RequestChannels;
import io.drover.gateway.files.FileHolder;
import io.drover.gateway.guard.ForwardedTextGuard;
import io.drover.gateway.upload.StreamedBody;
import io.drover.gateway.upstream.ProviderObjectClient;
import io.drover.ownership.OwnedId;
import io.drover.ownership.OwnershipRegistry;
import io.drover.provider.ProviderAccount;
import io.drover.responses.Document;
import io.drover.responses.StoredObject;
import io.drover.responses.StoredObjectRepository;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Does what all requests for a stored response, conversation, file or batch have in common. */
@Component
final class StoredObjectRequests {
    /** One authenticated request. */
    final class Context {
        private final ServerHttpRequest request;
        private final List<ClientKey> keys;

        private Context(ServerHttpRequest request, List<ClientKey> keys) {
            this.request = request;
            this.keys = keys;
        }

        ClientKey key() {
            return keys.get(0);
        }

        List<ClientKey> keys() {
            return keys;
        }

        EventLoop loop() {
            return RequestChannels.of(request).eventLoop();
        }

        /** Finds an object of which Drover keeps no copy, and fails with a 404 unless it is the caller's own. */
        Mono<OwnedId> findOwned(OwnedId.Kind kind, String id) {
            return ownership
                    .find(List.of(id))
                    .flatMapIterable(found -> found)
                    .filter(owner -> owner.kind() == kind && owner.belongsTo(keys))
                    .next()
                    .switchIfEmpty(Mono.error(() -> StoredObject.notFound(kind, id)));
        }

        /** Finds an object, and fails with a 404 unless it is the caller's own. */
        Mono<StoredObject> find(OwnedId.Kind kind, String id) {
            return repository.findOwn(kind, id, keys);
        }

        /** Fails with a 404 if the id is that of another key's item. An id that Drover never saw passes. */
        Mono<Void> refuseIfForeign(String id) {
            return repository
                    .find(List.of(id))
                    .mapNotNull(found -> found.get(id))
                    .filter(object -> !object.owner().belongsTo(keys))
                    .flatMap(object -> Mono.error(StoredObject.notFound(OwnedId.Kind.ITEM, id)));
        }

        /** Does the same for the ids of files. */
        Mono<Void> refuseForeignFiles(Set<String> ids) {
            return ownership
                    .find(ids)
                    .doOnNext(files -> FileHolder.requireOwn(files, keys))
                    .then();
        }

        /** Returns the provider account that holds the object, if there is one that the caller may still use. */
        Optional<ProviderAccount> holderOf(StoredObject object) {
            return holderOf(object.owner());
        }

        Optional<ProviderAccount> holderOf(OwnedId object) {
            return ProviderAccount.named(object.account(), config.current().providers())
                    .filter(account -> keys.stream()
                            .anyMatch(key -> key.allowLists(config.current().access())
                                    .allowsProvider(account.provider().name())));
        }

        /** Returns whether a guardrail blocks or masks for the caller. */
        boolean isGuarded() {
            return guard.guards(keys);
        }

        /** Returns the body of a request for a conversation as its holder may get it, or fails if a guardrail refuses it. */
        byte[] masked(byte[] body) {
            if (body.length == 0 || !isGuarded()) {
                return body;
            }
            ParseMemoryBudget.Hold memory = parseMemory.reserveFor(body);
            try (memory) {
                return guard.maskConversation(keys, body);
            }
        }

        /** Sends the request to a provider, with its method and the parameters that these routes have. */
        Mono<byte[]> forward(ProviderAccount account, byte[] body, String... pathSegments) {
            return providers.send(account, ForwardedRequests.of(request, pathSegments, body, null), key().id(), loop());
        }

        /** Does the same with a body that is not in memory. */
        Mono<byte[]> forward(ProviderAccount account, StreamedBody body, String... pathSegments) {
            return providers.send(
                    account, ForwardedRequests.of(request, pathSegments, NO_BODY, body), key().id(), loop());
        }

        /** Sends the request to a provider, and relays the reply no faster than the caller reads it. */
        Mono<Void> download(ProviderAccount account, ServerHttpResponse response, String... pathSegments) {
            DownloadWriter writer = new DownloadWriter(response);
            return writer.write(providers.stream(
                    account, ForwardedRequests.of(request, pathSegments, NO_BODY, null), loop(), writer::onHeaders));
        }

        /** Sends the request to a path below that of a response or a conversation. */
        Mono<byte[]> forward(ProviderAccount account, byte[] body, OwnedId object, List<String> subPath) {
            String route = object.kind() == OwnedId.Kind.RESPONSE ? "responses" : CONVERSATIONS;
            return forward(
                    account,
                    body,
                    Stream.concat(Stream.of(route, object.id()), subPath.stream())
                            .toArray(String[]::new));
        }

        boolean hasGuardrail(Predicate<Guardrail> condition) {
            return ClientKey.guardrailsOf(keys, config.current()).stream().anyMatch(condition);
        }

        /**
         * Passes a request without a body on to the object's holder, or else answers it from Drover's copy. A holder has the
         * replies as they were before any guardrail, so a key whose replies are restricted may not read from it.
         */
        Mono<byte[]> forwardOrElse(StoredObject object, List<String> subPath, Supplier<Mono<byte[]>> fromCopy) {
            return holderOf(object)
                    .filter(holder ->
                            !HttpMethod.GET.equals(request.getMethod()) || !hasGuardrail(Guardrail::restrictsReplies))
                    .map(holder -> forward(holder, NO_BODY, object.owner(), subPath))
                    .orElseGet(fromCopy);
        }

        /** Deletes Drover's copy first, so that it is gone even if the holder then fails. */
        Mono<byte[]> delete(StoredObject object, Mono<Void> deleteCopy, String replyType) {
            String id = object.owner().id();
            if (holderOf(object).isEmpty() && object.content() == null) {
                throw StoredObject.notFound(object.owner().kind(), id);
            }
            byte[] reply = Json.toBytes(
                    Json.object().put("id", id).put("object", replyType).put("deleted", true));
            return deleteCopy.then(Mono.defer(() -> forwardOrElse(object, List.of(), () -> Mono.just(reply))));
        }

        /** Reads one of an object's documents, and fails with a 404 if Drover no longer has it. */
        Mono<byte[]> read(StoredObject object, Document.@Nullable Reference document) {
            reserveFor(document);
            return Mono.justOrEmpty(document)
                    .flatMap(repository::read)
                    .switchIfEmpty(Mono.error(() -> StoredObject.notFound(
                            object.owner().kind(), object.owner().id())));
        }

        /** Charges the key for the memory in which a document is read or changed. */
        void reserveFor(Document.@Nullable Reference document) {
            if (document != null) {
                admitIfLarge(COPIES_OF_A_DOCUMENT * document.bytes());
            }
        }

        /** Reads the body, which is a JSON object that {@code handler} gets as bytes. No body is an empty object. */
        Mono<byte[]> withBody(Function<byte[], Mono<byte[]>> handler) {
            return bodyReader.read(request, key().id(), body -> {
                byte[] json = body.length == 0 ? "{}".getBytes(UTF_8) : body;
                ParseMemoryBudget.Hold memory = parseMemory.reserveFor(json);
                try (memory) {
                    JsonBodyReader.parse(json);
                }
                return handler.apply(json);
            });
        }

        private void admitIfLarge(long bytes) {
            if (bytes > MAX_UNCHARGED_BYTES) {
                replyMemory.admit(request, key().id(), bytes);
            }
        }
    }

    static final String CONVERSATIONS = "conversations";
    static final byte[] NO_BODY = {};

    private static final int COPIES_OF_A_DOCUMENT = 4;
    private static final int MAX_UNCHARGED_BYTES = 16 * 1024;

    private final LiveConfig config;
    private final RequestAuthenticator authenticator;
    private final ControllerRateLimiter rateLimiter;
    private final RequestBodyReader bodyReader;
    private final ParseMemoryBudget parseMemory;
    private final ControllerReplyMemoryLimiter replyMemory;
    private final StoredObjectRepository repository;
    private final OwnershipRegistry ownership;
    private final ProviderObjectClient providers;
    private final ForwardedTextGuard guard;

    StoredObjectRequests(
            LiveConfig config,
            RequestAuthenticator authenticator,
            ControllerRateLimiter rateLimiter,
            RequestBodyReader bodyReader,
            ParseMemoryBudget parseMemory,
            ControllerReplyMemoryLimiter replyMemory,
            StoredObjectRepository repository,
            OwnershipRegistry ownership,
            ProviderObjectClient providers,
            ForwardedTextGuard guard) {
        this.config = config;
        this.authenticator = authenticator;
        this.rateLimiter = rateLimiter;
        this.bodyReader = bodyReader;
        this.parseMemory = parseMemory;
        this.replyMemory = replyMemory;
        this.repository = repository;
        this.ownership = ownership;
        this.providers = providers;
        this.guard = guard;
    }

    /** Authenticates the request, applies its key's limits, and answers with the JSON that {@code work} gives. */
    Mono<ResponseEntity<byte[]>> serve(ServerHttpRequest request, Function<Context, Mono<byte[]>> work) {
        Context context = new Context(request, authenticator.authenticate(request));
        return rateLimiter
                .runWithinLimits(request, context.keys, () -> work.apply(context))
                .doOnNext(json -> context.admitIfLarge(json.length))
                .map(json -> ResponseEntity.ok()
                        .contentType(MediaType.APPLICATION_JSON)
                        .body(json));
    }

    /** Does the same for work that writes the reply itself, as a download does. */
    Mono<Void> serveDownload(ServerHttpRequest request, Function<Context, Mono<Void>> work) {
        Context context = new Context(request, authenticator.authenticate(request));
        return rateLimiter.runWithinLimits(request, context.keys, () -> work.apply(context));
    }

    /** Serves a request for one object, which must be the caller's own. */
    Mono<ResponseEntity<byte[]>> serve(
            ServerHttpRequest request,
            OwnedId.Kind kind,
            String id,
            BiFunction<Context, StoredObject, Mono<byte[]>> work) {
        return serve(request, context -> context.find(kind, id).flatMap(found -> work.apply(context, found)));
    }

    /** Serves a request without a body, which goes to the object's holder if there is one. */
    Mono<ResponseEntity<byte[]>> forwardOrServe(
            ServerHttpRequest request,
            OwnedId.Kind kind,
            String id,
            List<String> subPath,
            BiFunction<Context, StoredObject, Mono<byte[]>> fromCopy) {
        return serve(
                request,
                kind,
                id,
                (context, found) -> context.forwardOrElse(found, subPath, () -> fromCopy.apply(context, found)));
    }
}
