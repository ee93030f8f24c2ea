package io.drover.gateway.responses;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.responses.ResponsesItems;
import io.drover.gateway.call.Continuation;
import io.drover.gateway.call.StoredResponseSize;
import io.drover.ownership.OwnedId;
import io.drover.responses.Document;
import io.drover.responses.StoredObject;
import io.drover.responses.StoredObjectRepository;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts Drover's copies of the stored state that a request names into that request. It does no I/O. */
final class HistoryExpander {
    /**
     * @param request the request with the history in it, which is the caller's own array if nothing was put in
     * @param continuation null if the request names nothing that it needs and Drover knows
     * @param conversation the known conversation that the call continues
     * @param turn the caller's own items, with its references resolved, if there is such a conversation
     */
    record Expansion(
            byte[] request,
            @Nullable Continuation continuation,
            @Nullable OwnedId conversation,
            List<byte[]> turn) {}

    private final StateReferences references;
    private final Map<String, StoredObject> objects;
    private final Map<Document.Reference, byte[]> documents;
    private long bytesLeft;

    /** @param maxBytes how much the history may add to the request */
    HistoryExpander(
            StateReferences references,
            Map<String, StoredObject> objects,
            Map<Document.Reference, byte[]> documents,
            long maxBytes) {
        this.references = references;
        this.objects = objects;
        this.documents = documents;
        this.bytesLeft = maxBytes;
    }

    /** @throws CallFailure if the request needs state that neither Drover nor a provider can have */
    Expansion expand(byte[] request) {
        List<String> needed = references.kinds().keySet().stream()
                .filter(id -> !references.optionalIds().contains(id) || hasReasoningState(id))
                .toList();
        if (needed.isEmpty()) {
            return new Expansion(request, null, null, List.of());
        }
        List<String> missing = needed.stream()
                .filter(id -> !hasCopy(id) && !references.optionalIds().contains(id))
                .toList();
        for (String id : missing) {
            if (accountOf(id) == null && (objects.containsKey(id) || StoredObjectRepository.isGenerated(id))) {
                throw references.notFound(id, FailureKind.STATE_NOT_HELD);
            }
        }
        boolean isComplete = missing.isEmpty();
        // A call that must go to a provider's state anyway gets only the copies of what no provider holds.
        Set<String> inserted = needed.stream()
                .filter(id -> hasCopy(id) && (isComplete || accountOf(id) == null))
                .collect(Collectors.toSet());

        OwnedId continued = references.continuedIds().stream()
                .map(objects::get)
                .filter(Objects::nonNull)
                .map(StoredObject::owner)
                .findFirst()
                .orElse(null);
        OwnedId conversation = continued != null && continued.kind() == OwnedId.Kind.CONVERSATION ? continued : null;
        Continuation continuation = new Continuation(
                isComplete ? commonAccountOf(needed) : anyAccountOf(missing),
                continued == null
                        ? StoredResponseSize.UNKNOWN
                        : new StoredResponseSize(continued.tokens(), continued.exact()),
                isComplete,
                conversation != null,
                references.notFound((isComplete ? needed : missing).get(0), FailureKind.STATE_NOT_HELD));
        if (inserted.isEmpty() && conversation == null) {
            return new Expansion(request, continuation, null, List.of());
        }
        List<byte[]> turn = resolveItems(request, inserted);
        byte[] expanded = inserted.isEmpty() ? request : withHistory(request, turn, inserted);
        return new Expansion(expanded, continuation, conversation, conversation == null ? List.of() : turn);
    }

    static CallFailure tooLarge() {
        return FailureKind.TOO_LARGE.because("With its stored history, this request is larger than max-request-size.");
    }

    private List<byte[]> resolveItems(byte[] request, Set<String> inserted) {
        List<byte[]> items = new ArrayList<>();
        for (byte[] item : ResponsesItems.inputOf(new LazyJsonObject(request))) {
            String id = StateReferences.idReferredToBy(item);
            if (inserted.contains(id) && references.kindOf(id) == OwnedId.Kind.ITEM) {
                items.addAll(historyOf(id));
            } else {
                items.add(item);
            }
        }
        return items;
    }

    private byte[] withHistory(byte[] request, List<byte[]> turn, Set<String> inserted) {
        String continuedId = references.continuedIds().stream()
                .filter(inserted::contains)
                .findFirst()
                .orElse(null);
        if (continuedId == null) {
            LazyJsonObject edited = new LazyJsonObject(request);
            edited.setBytes("input", ResponsesItems.join(turn));
            return edited.toBytes();
        }
        List<byte[]> items = new ArrayList<>(historyOf(continuedId));
        items.addAll(turn);
        return ResponsesItems.withInput(request, items);
    }

    private List<byte[]> historyOf(String id) {
        List<byte[]> parts = documentsOf(id);
        // A request can name one large item many times.
        bytesLeft -= parts.stream().mapToLong(part -> part.length).sum();
        if (bytesLeft < 0) {
            throw tooLarge();
        }
        if (references.kindOf(id) == OwnedId.Kind.ITEM) {
            return ResponsesItems.selfContained(parts);
        }
        List<byte[]> items = new ArrayList<>(ResponsesItems.inputOf(new LazyJsonObject(parts.get(0))));
        if (references.kindOf(id) == OwnedId.Kind.RESPONSE) {
            items.addAll(ResponsesItems.outputOf(new LazyJsonObject(parts.get(1))));
        }
        return ResponsesItems.selfContained(items);
    }

    /** A reasoning item that never had any state stays as the caller sent it. */
    private boolean hasReasoningState(String id) {
        return accountOf(id) != null
                || (hasCopy(id)
                        && !new LazyJsonObject(documentsOf(id).get(0))
                                .getText("encrypted_content")
                                .isEmpty());
    }

    private List<byte[]> documentsOf(String id) {
        return requireNonNull(objects.get(id)).history().stream()
                .map(documents::get)
                .toList();
    }

    private boolean hasCopy(String id) {
        StoredObject object = objects.get(id);
        return object != null
                && !object.history().isEmpty()
                && documents.keySet().containsAll(object.history());
    }

    private @Nullable String commonAccountOf(List<String> ids) {
        String first = accountOf(ids.get(0));
        return ids.stream().allMatch(id -> Objects.equals(first, accountOf(id))) ? first : null;
    }

    private @Nullable String anyAccountOf(List<String> ids) {
        return ids.stream()
                .map(this::accountOf)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private @Nullable String accountOf(String id) {
        StoredObject object = objects.get(id);
        return object == null ? null : object.owner().account();
    }
}
