package io.drover.responses;

import io.drover.access.ClientKey;
import io.drover.config.LiveConfig;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.json.Json;
import io.drover.ownership.OwnedId;
import io.drover.ownership.OwnershipRegistry;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Stores and finds responses, their items and conversations. It uses the database with {@code responses.durable}, and
 * otherwise Redis, or this process while there is no Redis. Results may complete on any thread.
 */
@Component
public final class StoredObjectRepository {
    private final LiveConfig config;
    private final OwnershipRegistry ownership;
    private final MemoryStateStore memory;
    private final RedisStateStore redis;
    private final DatabaseStateStore database;

    StoredObjectRepository(
            LiveConfig config,
            OwnershipRegistry ownership,
            MemoryStateStore memory,
            RedisStateStore redis,
            DatabaseStateStore database) {
        this.config = config;
        this.ownership = ownership;
        this.memory = memory;
        this.redis = redis;
        this.database = database;
    }

    /** Returns whether Drover itself has issued an id, so that no provider can know it. */
    public static boolean isGenerated(String id) {
        return id.contains(ReasoningEnvelope.GENERATED_ID_MARKER);
    }

    public boolean isEnabled() {
        return config.current().settings().responses().enabled();
    }

    /** Returns whether other replicas can find an object as soon as it has been saved. */
    public boolean isShared() {
        return isEnabled() && store() != memory;
    }

    /** Returns the size of the largest document. It is half of a key's share, which leaves room for its pieces' names. */
    public long maxDocumentBytes() {
        return Math.min(
                store().maxBytes() / 4,
                config.current().settings().maxRequestSize().toBytes());
    }

    /** Finds those of the ids that Drover knows, whoever they belong to. */
    public Mono<Map<String, StoredObject>> find(Collection<String> ids) {
        List<String> valid =
                ids.stream().filter(OwnedId::isRecordable).distinct().toList();
        Mono<Map<String, byte[]>> stored = isEnabled() && !valid.isEmpty()
                ? store().get(valid.stream().map(StoredObjectRepository::nameOf).toList())
                : Mono.just(Map.of());
        return stored.flatMap(values -> {
            Map<String, StoredObject> found = new HashMap<>();
            for (byte[] value : values.values()) {
                StoredObject object = Json.MAPPER.readValue(value, StoredObject.class);
                found.put(object.owner().id(), object);
            }
            return ownership
                    .find(valid.stream()
                            .filter(id -> !found.containsKey(id) && !isGenerated(id))
                            .toList())
                    .doOnNext(owners -> owners.forEach(owner -> found.put(owner.id(), StoredObject.of(owner, null))))
                    .thenReturn(found);
        });
    }

    /** Finds an object for a caller. The result fails with a 404 unless it is the caller's own. */
    public Mono<StoredObject> findOwn(OwnedId.Kind kind, String id, List<ClientKey> keys) {
        return find(List.of(id))
                .mapNotNull(found -> found.get(id))
                .filter(object ->
                        object.owner().kind() == kind && object.owner().belongsTo(keys))
                .switchIfEmpty(Mono.error(() -> StoredObject.notFound(kind, id)));
    }

    /** Returns those of the documents that have not expired. */
    public Mono<Map<Document.Reference, byte[]>> read(List<Document.Reference> documents) {
        return DocumentReader.read(store(), documents);
    }

    /** Returns a document, or nothing if it has expired. */
    public Mono<byte[]> read(Document.Reference document) {
        return read(List.of(document)).mapNotNull(found -> found.get(document));
    }

    /** Saves the objects, and the documents that they refer to. */
    public Mono<Void> save(String keyId, List<Document> documents, List<StoredObject> objects) {
        return write(keyId, documents, objects, null).then();
    }

    /** Gives an object a new owner's record and content, unless it has changed since it was found. Returns whether it did. */
    Mono<Boolean> replace(StoredObject found, OwnedId owner, Document content) {
        String name = nameOf(owner.id());
        // The condition needs the bytes as they are stored, since another release may have written other members.
        return store().get(List.of(name))
                .mapNotNull(values -> values.get(name))
                .filter(value ->
                        Json.MAPPER.readValue(value, StoredObject.class).equals(found))
                .flatMap(value -> write(
                        owner.keyId(),
                        List.of(content),
                        List.of(StoredObject.of(owner, content.reference())),
                        new StateStore.Unchanged(name, value)))
                .defaultIfEmpty(false);
    }

    /** Removes the objects. Their pieces may be part of others, and stay until they expire. */
    public Mono<Void> remove(String keyId, List<String> ids) {
        return store().remove(
                        keyId,
                        ids.stream()
                                .filter(OwnedId::isRecordable)
                                .map(StoredObjectRepository::nameOf)
                                .toList());
    }

    /** Sends only the pieces that the store lacks, so that a turn costs about as much as it adds. */
    private Mono<Boolean> write(
            String keyId,
            List<Document> documents,
            List<StoredObject> objects,
            StateStore.@Nullable Unchanged condition) {
        StateStore store = store();
        Map<String, byte[]> pieces = new LinkedHashMap<>();
        documents.forEach(document -> pieces.putAll(document.pieces()));
        return store.renew(keyId, List.copyOf(pieces.keySet())).flatMap(missing -> {
            pieces.keySet().retainAll(Set.copyOf(missing));
            objects.forEach(object -> pieces.put(nameOf(object.owner().id()), Json.MAPPER.writeValueAsBytes(object)));
            return store.put(keyId, pieces, condition);
        });
    }

    private StateStore store() {
        return config.current().settings().responses().durable() ? database : redis.isUp() ? redis : memory;
    }

    private static String nameOf(String id) {
        return "object:" + id;
    }
}
