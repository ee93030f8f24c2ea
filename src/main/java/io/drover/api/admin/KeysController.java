package io.drover.api.admin;

import io.drover.access.KeyRevocationService;
import io.drover.access.KeyRotation;
import io.drover.access.KeyService;
import io.drover.access.NewKey;
import io.drover.access.Principal;
import io.drover.access.StoredKey;
import io.drover.api.JsonBodyReader;
import io.drover.api.KeyAndTeamViews;
import io.drover.api.KeyView;
import io.drover.api.Page;
import io.drover.api.QueryParameters;
import io.drover.common.FailureKind;
import io.drover.gateway.body.RequestBodyReader;
import io.drover.store.Database;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Lists, issues, changes, rotates and revokes keys, as far as the principal may. */
@AdminController
@RequestMapping("/admin")
class KeysController {
    private static final int MAX_BODY_BYTES = 256 * 1024;
    /** A key's lists are held in memory for good, so a member's must be short. */
    private static final int MAX_MEMBER_BODY_BYTES = 16 * 1024;

    private final KeyService keyService;
    private final KeyRevocationService revocations;
    private final KeyListService listing;
    private final JsonListWriter listWriter;
    private final KeyAndTeamViews views;
    private final RequestBodyReader bodyReader;
    private final Database database;

    KeysController(
            KeyService keyService,
            KeyRevocationService revocations,
            KeyListService listing,
            JsonListWriter listWriter,
            KeyAndTeamViews views,
            RequestBodyReader bodyReader,
            Database database) {
        this.keyService = keyService;
        this.revocations = revocations;
        this.listing = listing;
        this.listWriter = listWriter;
        this.views = views;
        this.bodyReader = bodyReader;
        this.database = database;
    }

    /** A caller who gives neither {@code limit} nor {@code before} gets all of the keys. */
    @GetMapping("/keys")
    Mono<Void> list(ServerHttpRequest request, ServerHttpResponse response, Principal principal) {
        QueryParameters query = new QueryParameters(request, "search", "revoked", "most_spent", "before", "limit");
        KeyListService.Filter filter = new KeyListService.Filter(
                principal,
                query.text("search").orElse(""),
                query.oneOf("revoked", List.of("true", "false")).equals("true"));
        String before = query.text("before").orElse("");
        int limit = query.limit();
        if (query.oneOf("most_spent", List.of("false", "true")).equals("true")) {
            if (!before.isEmpty()) {
                throw FailureKind.BAD_REQUEST.because("before cannot be used with most_spent, which gives one page.");
            }
            return listWriter.stream(response, listing.mostSpentFirst(filter, limit));
        }
        if (before.isEmpty() && query.text("limit").isEmpty()) {
            return listWriter.stream(response, listing.oldestFirst(filter));
        }
        return listing.newestFirst(filter, before)
                .take(limit + 1L)
                .collectList()
                .flatMap(found -> listWriter.write(response, Page.of(found, limit, KeyView::id)));
    }

    @GetMapping("/keys/{id}")
    Mono<KeyView> get(@PathVariable String id, Principal principal) {
        return listing.find(id, principal);
    }

    @PostMapping("/keys")
    @ResponseStatus(HttpStatus.CREATED)
    Mono<KeyView> issue(ServerHttpRequest request, Principal principal) {
        return bodyOf(request, principal)
                .flatMap(body -> database.call(() -> {
                    KeyService.Issued issued = keyService.issue(NewKey.read(body), principal);
                    return views.of(issued.stored()).shownTo(principal).withSecret(issued.secret());
                }));
    }

    @PatchMapping("/keys/{id}")
    Mono<KeyView> change(@PathVariable String id, ServerHttpRequest request, Principal principal) {
        return bodyOf(request, principal)
                .flatMap(changes -> database.call(() -> keyService.change(id, changes, principal)))
                .flatMap(stored -> listing.toView(stored, principal));
    }

    @PostMapping("/keys/{id}/rotate")
    Mono<KeyView> rotate(@PathVariable String id, ServerHttpRequest request, Principal principal) {
        return bodyReader
                .read(request, MAX_BODY_BYTES, body -> Mono.just(KeyRotation.read(JsonBodyReader.parseOptional(body))))
                .flatMap(rotation -> database.call(() -> keyService.rotate(id, rotation, principal)))
                .flatMap(rotated ->
                        listing.toView(rotated.stored(), principal).map(view -> view.withSecret(rotated.secret())));
    }

    @DeleteMapping("/keys/{id}")
    Mono<KeyView> revoke(@PathVariable String id, Principal principal) {
        // An admin's revocation must not wait for the database, since it takes effect even while that is down.
        Mono<StoredKey> visible =
                principal.isAdmin() ? Mono.empty() : database.call(() -> keyService.find(id, principal));
        return visible.then(Mono.defer(() -> revocations.revoke(id, principal.actor())))
                .flatMap(stored -> listing.toView(stored, principal));
    }

    private Mono<ObjectNode> bodyOf(ServerHttpRequest request, Principal principal) {
        int maxBytes = principal.isAdmin() ? MAX_BODY_BYTES : MAX_MEMBER_BODY_BYTES;
        return bodyReader.read(request, maxBytes, body -> Mono.just(JsonBodyReader.parse(body)));
    }
}
