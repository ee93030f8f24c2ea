package io.drover.gateway.responses;

import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.gateway.call.Call;
import io.drover.gateway.call.CallFilter;
import io.drover.ownership.OwnedId;
import io.drover.responses.ConversationService;
import io.drover.responses.Document;
import io.drover.responses.StoredObject;
import io.drover.responses.StoredObjectRepository;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/**
 * Checks that the stored state which a Responses call names is the caller's own, and puts Drover's copy of it into the call.
 * A {@link ResponseRecorder} then stores the response.
 */
@Component
public final class StoredResponseFilter implements CallFilter {
    private final StoredObjectRepository repository;
    private final ConversationService conversations;
    private final ResponseRecorder recorder;
    private final ParseMemoryBudget parseMemory;
    private final RequestBodyReader bodyReader;

    StoredResponseFilter(
            StoredObjectRepository repository,
            ConversationService conversations,
            ResponseRecorder recorder,
            ParseMemoryBudget parseMemory,
            RequestBodyReader bodyReader) {
        this.repository = repository;
        this.conversations = conversations;
        this.recorder = recorder;
        this.parseMemory = parseMemory;
        this.bodyReader = bodyReader;
    }

    @Override
    public Mono<Void> filter(Call call, Mono<Void> next) {
        if (call.endpoint().dialect() != Dialect.RESPONSES) {
            return next;
        }
        if (call.summary().continuedId() == null && !call.summary().input().refersToStored()) {
            return recorder.record(call, null, List.of(), next);
        }
        StateReferences references = StateReferences.in(call.body().bytes());
        return call.scope()
                .resume(repository.find(references.kinds().keySet()))
                .flatMap(objects -> {
                    check(call, references, objects);
                    return expand(call, references, objects);
                })
                .flatMap(expansion -> {
                    apply(call, expansion);
                    return recorder.record(call, expansion.conversation(), expansion.turn(), next);
                });
    }

    private static void check(Call call, StateReferences references, Map<String, StoredObject> objects) {
        objects.forEach((id, object) -> {
            if (!object.owner().belongsTo(call.caller().keys())
                    || object.owner().kind() != references.kindOf(id)) {
                throw references.notFound(id, FailureKind.NOT_FOUND);
            }
        });
        if (references.continuedIds().size() > 1) {
            throw FailureKind.BAD_REQUEST.because(
                    "Give either previous_response_id or conversation, and give it once.");
        }
    }

    private Mono<HistoryExpander.Expansion> expand(
            Call call, StateReferences references, Map<String, StoredObject> objects) {
        byte[] request = call.body().bytes();
        long room = call.snapshot().settings().maxRequestSize().toBytes() - request.length;
        List<Document.Reference> wanted = documentsOf(objects, object -> true);
        if (sizeOf(wanted) > room) {
            // A provider's own state may still serve the call.
            wanted = documentsOf(objects, object -> object.owner().account() == null);
            if (sizeOf(wanted) > room) {
                throw HistoryExpander.tooLarge();
            }
        }
        List<Document.Reference> documents = wanted;
        return parseMemory.withMemoryForCopies(
                call,
                documents.isEmpty() ? 0 : sizeOf(documents) + request.length,
                () -> call.scope()
                        .resume(repository.read(documents))
                        .map(found -> new HistoryExpander(references, objects, found, room).expand(request)));
    }

    private void apply(Call call, HistoryExpander.Expansion expansion) {
        byte[] request = expansion.request();
        OwnedId conversation = expansion.conversation();
        if (conversation != null && conversation.account() == null) {
            conversations.requireStorable(request.length);
        }
        if (request != call.body().bytes()) {
            call.body().onDrop(bodyReader.chargeCopy(call, request.length)::close);
        }
        if (expansion.continuation() != null) {
            call.body().continueWith(expansion.continuation(), request);
        }
    }

    private static List<Document.Reference> documentsOf(
            Map<String, StoredObject> objects, Predicate<StoredObject> filter) {
        return objects.values().stream()
                .filter(filter)
                .flatMap(object -> object.history().stream())
                .toList();
    }

    private static long sizeOf(List<Document.Reference> documents) {
        return documents.stream().mapToLong(Document.Reference::bytes).sum();
    }
}
