package io.drover.api.admin;

import io.drover.access.Principal;
import io.drover.capture.CaptureRepository;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.common.Ids;
import io.drover.gateway.body.ControllerReplyMemoryLimiter;
import io.drover.ledger.AuditTrail;
import io.drover.ledger.CallRecord;
import io.drover.ledger.CallRepository;
import io.drover.store.Database;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import reactor.core.publisher.Mono;

/** Serves and erases the captured content of a call. Content is shown only once its reading is in the audit trail. */
@AdminController
@RequestMapping("/admin/calls/{id}/content")
class CallContentController {
    private static final String MEMORY_OWNER = "captured content";

    private final CaptureRepository contents;
    private final CallRepository calls;
    private final AuditTrail audit;
    private final Database database;
    private final ControllerReplyMemoryLimiter replyMemory;

    CallContentController(
            CaptureRepository contents,
            CallRepository calls,
            AuditTrail audit,
            Database database,
            ControllerReplyMemoryLimiter replyMemory) {
        this.contents = contents;
        this.calls = calls;
        this.audit = audit;
        this.database = database;
        this.replyMemory = replyMemory;
    }

    @GetMapping
    Mono<ResponseEntity<byte[]>> read(@PathVariable String id, ServerHttpRequest request, Principal principal) {
        return database.call(() -> {
            if (!principal.isAdmin() && !principal.readsContentOf(visibleCall(id, principal))) {
                throw FailureKind.FORBIDDEN.because("Only the key's owner or an admin may read a call's content.");
            }
            byte[] content = contents.find(checked(id)).flatMap(contents::read).orElseThrow(() -> notKept(id));
            replyMemory.admit(request, MEMORY_OWNER, content.length);
            audit.record(principal.actor(), "content.read", id);
            return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(content);
        });
    }

    @DeleteMapping
    @ResponseStatus(HttpStatus.NO_CONTENT)
    Mono<Void> erase(@PathVariable String id, Principal principal) {
        Runnable record = () -> audit.record(principal.actor(), "content.erase", id);
        return database.run(() -> {
            if (!principal.isAdmin()) {
                visibleCall(id, principal);
                throw FailureKind.FORBIDDEN.because("Only an admin may erase a call's content.");
            }
            if (!contents.erase(checked(id), record)) {
                throw notKept(id);
            }
        });
    }

    /** Another's call is refused like one that has no content. */
    private CallRecord visibleCall(String id, Principal principal) {
        return calls.find(checked(id))
                .filter(principal.visibility()::includes)
                .orElseThrow(CallContentController::notCaptured);
    }

    private static String checked(String id) {
        if (!Ids.isWellFormed(CallRecord.ID_PREFIX, id)) {
            throw notCaptured();
        }
        return id;
    }

    private CallFailure notKept(String id) {
        return contents.find(id)
                .filter(call -> call.root() == null)
                .map(call -> FailureKind.NOT_FOUND.because(call.state().explanation()))
                .orElseGet(CallContentController::notCaptured);
    }

    private static CallFailure notCaptured() {
        return FailureKind.NOT_FOUND.because(
                "No content is kept for this call. It is kept only if capture is on for the call's key or team and the key's limits let the call in, from about a second after its end until capture.retention has passed.");
    }
}
