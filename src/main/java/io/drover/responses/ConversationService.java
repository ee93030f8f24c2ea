package io.drover.responses;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.ownership.OwnedId;
import io.drover.ownership.OwnershipRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Makes and changes the conversations that Drover holds, and its copies of those that a provider holds. */
@Component
public final class ConversationService {
    /** A change is tried again if another has come between its read and its write. */
    private static final Retry ON_CONFLICT = Retry.backoff(12, Duration.ofMillis(5))
            .maxBackoff(Duration.ofMillis(200))
            .filter(error -> error instanceof CallFailure failure && failure.kind() == FailureKind.OVERLOADED)
            .onRetryExhaustedThrow((spec, signal) -> signal.failure());

    private final StoredObjectRepository repository;
    private final OwnershipRegistry ownership;

    ConversationService(StoredObjectRepository repository, OwnershipRegistry ownership) {
        this.repository = repository;
        this.ownership = ownership;
    }

    /** Gives the items the ids and the form in which a conversation lists them. */
    public static List<byte[]> asListed(List<byte[]> items) {
        return ResponsesItems.asListed(items, Ids.next(""));
    }

    /** @param conversation the conversation as the API shows it, without its items */
    public Mono<Void> create(OwnedId owner, byte[] conversation, List<byte[]> items) {
        Mono<Void> saved = Mono.defer(() -> {
            Document content = documentOf(owner, ResponsesItems.withInput(conversation, asListed(items)));
            return repository.save(
                    owner.keyId(), List.of(content), List.of(StoredObject.of(owner, content.reference())));
        });
        if (owner.account() == null) {
            return saved;
        }
        ownership.record(owner);
        return ownership.share().then(repository.isEnabled() ? saved.onErrorComplete() : Mono.empty());
    }

    public Mono<Void> append(OwnedId owner, List<byte[]> items) {
        return editItems(owner, list -> list.addAll(items));
    }

    public Mono<Void> editItems(OwnedId owner, Consumer<List<byte[]>> edit) {
        return edit(owner, conversation -> {
            List<byte[]> items = new ArrayList<>(ResponsesItems.inputOf(conversation));
            edit.accept(items);
            conversation.setBytes("input", ResponsesItems.join(items));
        });
    }

    /**
     * Changes a conversation, and gives it {@code owner}'s account. If that is a provider's, this changes only Drover's
     * copy, and a copy that cannot follow is removed.
     */
    public Mono<Void> edit(OwnedId owner, Consumer<LazyJsonObject> edit) {
        Mono<Void> edited = Mono.defer(() -> repository.find(List.of(owner.id())))
                .mapNotNull(found -> found.get(owner.id()))
                .flatMap(found -> tryEdit(found, owner, edit))
                .switchIfEmpty(Mono.error(() -> StoredObject.notFound(owner.kind(), owner.id())))
                .filter(replaced -> replaced)
                .switchIfEmpty(Mono.error(() -> FailureKind.OVERLOADED.because(
                        "Too many requests are changing this conversation at once. Try again shortly.")))
                .retryWhen(ON_CONFLICT)
                .then();
        return owner.account() == null
                ? edited
                : edited.onErrorResume(error ->
                        repository.remove(owner.keyId(), List.of(owner.id())).onErrorComplete());
    }

    private Mono<Boolean> tryEdit(StoredObject found, OwnedId owner, Consumer<LazyJsonObject> edit) {
        return Mono.justOrEmpty(found.content()).flatMap(repository::read).flatMap(json -> {
            LazyJsonObject conversation = new LazyJsonObject(json);
            edit.accept(conversation);
            return repository.replace(found, owner, documentOf(owner, conversation.toBytes()));
        });
    }

    private Document documentOf(OwnedId owner, byte[] json) {
        requireStorable(json.length);
        return new Document(owner.keyId(), json);
    }

    /** @throws CallFailure if a conversation of this size is too large to store */
    public void requireStorable(long bytes) {
        if (bytes > repository.maxDocumentBytes()) {
            throw FailureKind.TOO_LARGE.because(
                    "The conversation would be larger than the %d KB that Drover keeps of one. Begin a new one."
                            .formatted(repository.maxDocumentBytes() >> 10));
        }
    }
}
