package io.drover.api;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.drover.access.ClientKey;
import io.drover.access.ExhaustedBudgetGuard;
import io.drover.access.RequestAuthenticator;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.dialect.json.Json;
import io.drover.gateway.body.ControllerReplyMemoryLimiter;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.memory.ConversationId;
import io.drover.memory.ConversationRepository;
import io.drover.memory.StoredConversation;
import io.drover.memory.StoredMessageJson;
import io.drover.store.Database;
import io.netty.buffer.ByteBufUtil;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lists, exports, imports and deletes the stored conversations of the caller's key. */
@RestController
@RequestMapping({"/v1/memories", "/memories", "/v1/v1/memories"})
class StoredConversationsController {
    /**
     * @param messages all of the messages, including those that the summary covers
     */
    record Export(
            String id,
            Instant updatedAt,
            String sha256,
            StoredConversation.@Nullable Summary summary,
            @JsonRawValue String messages) {}

    record ImportResult(String id, String sha256) {}

    private static final List<String> IMPORT_FIELDS = List.of("messages", "sha256", "id", "updated_at", "summary");

    private final RequestAuthenticator authenticator;
    private final ControllerRateLimiter rateLimiter;
    private final ExhaustedBudgetGuard budgetCheck;
    private final LiveConfig config;
    private final RequestBodyReader bodyReader;
    private final ParseMemoryBudget parseMemory;
    private final ControllerReplyMemoryLimiter downloads;
    private final ConversationRepository store;
    private final Database database;

    StoredConversationsController(
            RequestAuthenticator authenticator,
            ControllerRateLimiter rateLimiter,
            ExhaustedBudgetGuard budgetCheck,
            LiveConfig config,
            RequestBodyReader bodyReader,
            ParseMemoryBudget parseMemory,
            ControllerReplyMemoryLimiter downloads,
            ConversationRepository store,
            Database database) {
        this.authenticator = authenticator;
        this.rateLimiter = rateLimiter;
        this.budgetCheck = budgetCheck;
        this.config = config;
        this.bodyReader = bodyReader;
        this.parseMemory = parseMemory;
        this.downloads = downloads;
        this.store = store;
        this.database = database;
    }

    @GetMapping
    Mono<Page<ConversationRepository.ListEntry>> list(ServerHttpRequest request) {
        ClientKey key = authenticator.authenticateSingleKey(request);
        QueryParameters query = new QueryParameters(request, "after", "limit", "key");
        int limit = query.limit();
        String after = query.text("after").orElse("");
        return rateLimiter.runWithinLimits(
                request,
                List.of(key),
                () -> database.call(() ->
                        Page.of(store.list(key.id(), after, limit + 1), limit, ConversationRepository.ListEntry::id)));
    }

    @GetMapping("/{id}")
    Mono<Export> export(@PathVariable String id, ServerHttpRequest request) {
        ClientKey key = authenticator.authenticateSingleKey(request);
        ConversationId conversationId = conversationIdOf(id, key);
        return rateLimiter
                .runWithinLimits(request, List.of(key), () -> database.call(() -> exportOf(conversationId)))
                .doOnNext(export -> downloads.admit(request, conversationId.keyId(), heldBytesOf(export)));
    }

    /** The export's text, at up to two bytes for each character, stays in memory beside the bytes that are sent. */
    private static long heldBytesOf(Export export) {
        return 2L * export.messages().length() + ByteBufUtil.utf8Bytes(export.messages());
    }

    private Export exportOf(ConversationId conversationId) {
        return parseMemory.withMemoryForExport(
                conversationId.keyId(),
                store.sizeOf(conversationId),
                chargeJsonTokens -> store.find(conversationId, true, chargeJsonTokens)
                        .map(conversation -> new Export(
                                conversationId.id(),
                                conversation.updatedAt(),
                                StoredMessageJson.sha256(conversation.messages()),
                                conversation.summary(),
                                StoredMessageJson.writeAll(conversation.messages())))
                        .orElseThrow(StoredConversationsController::notFound));
    }

    @PutMapping("/{id}")
    Mono<ResponseEntity<ImportResult>> replace(@PathVariable String id, ServerHttpRequest request) {
        ClientKey key = authenticator.authenticateSingleKey(request);
        ConversationId conversationId = conversationIdOf(id, key);
        // The budget is checked first, so that a request that is over budget uses up no rate limit.
        return budgetCheck
                .requireBudgetLeft(key.payers(config.current().access()))
                .then(rateLimiter.runWithinLimits(
                        request,
                        List.of(key),
                        () -> bodyReader.read(
                                request,
                                conversationId.keyId(),
                                body -> database.call(() -> replace(conversationId, body)))));
    }

    private ResponseEntity<ImportResult> replace(ConversationId conversationId, byte[] body) {
        ParseMemoryBudget.Hold memoryHold = parseMemory.reserveFor(body);
        try (memoryHold) {
            List<JsonNode> messages = readMessages(JsonBodyReader.parse(body));
            return ResponseEntity.status(store.replace(conversationId, messages) ? HttpStatus.CREATED : HttpStatus.OK)
                    .body(new ImportResult(conversationId.id(), StoredMessageJson.sha256(messages)));
        }
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    Mono<Void> delete(@PathVariable String id, ServerHttpRequest request) {
        ClientKey key = authenticator.authenticateSingleKey(request);
        ConversationId conversationId = conversationIdOf(id, key);
        return rateLimiter
                .runWithinLimits(request, List.of(key), () -> database.call(() -> store.delete(conversationId)))
                .flatMap(existed -> existed ? Mono.empty() : Mono.error(notFound()));
    }

    /**
     * Reads and validates the messages of an import. An export's other fields are accepted but
     * ignored; the summary is generated again when it is needed.
     */
    private static List<JsonNode> readMessages(ObjectNode body) {
        for (String field : body.propertyNames()) {
            if (!IMPORT_FIELDS.contains(field)) {
                throw FailureKind.BAD_REQUEST.because(StringUtils.truncate(field)
                        + " is not a field. A conversation has messages, and may have sha256.");
            }
        }
        if (!body.path("messages").isArray()) {
            throw FailureKind.BAD_REQUEST.because("messages must be a list of messages in Chat form.");
        }
        List<JsonNode> messages =
                StoredMessageJson.validate(body.get("messages").valueStream().toList());
        if (body.hasNonNull("sha256")
                && !Json.text(body, "sha256").strip().equalsIgnoreCase(StoredMessageJson.sha256(messages))) {
            throw FailureKind.BAD_REQUEST.because(
                    "sha256 does not match the messages, so nothing was stored. If they were edited on purpose, leave it out.");
        }
        return messages;
    }

    private static ConversationId conversationIdOf(String id, ClientKey key) {
        return ConversationId.of(key.id(), id, "A conversation's id");
    }

    private static CallFailure notFound() {
        return FailureKind.NOT_FOUND.because("This key has no stored conversation with that id.");
    }
}
