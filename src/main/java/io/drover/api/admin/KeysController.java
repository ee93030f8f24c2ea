package io.drover.api.admin;

import io.drover.access.Doorway;
import io.drover.access.KeyDesk;
import io.drover.access.KeyRing;
import io.drover.access.StoredKey;
import io.drover.access.TermsJson;
import io.drover.api.AccessViews;
import io.drover.api.Bodies;
import io.drover.api.KeyView;
import io.drover.api.Page;
import io.drover.api.TeamView;
import io.drover.catalog.LiveConfig;
import io.drover.gateway.Uploads;
import io.drover.store.Database;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

@AdminController
@RequestMapping("/admin")
class KeysController {
    private static final int LARGEST_BODY = 256 * 1024;

    private final KeyDesk desk;
    private final KeyRing ring;
    private final AccessViews views;
    private final Doorway doorway;
    private final Uploads uploads;
    private final Database database;
    private final LiveConfig config;

    KeysController(
            KeyDesk desk,
            KeyRing ring,
            AccessViews views,
            Doorway doorway,
            Uploads uploads,
            Database database,
            LiveConfig config) {
        this.desk = desk;
        this.ring = ring;
        this.views = views;
        this.doorway = doorway;
        this.uploads = uploads;
        this.database = database;
        this.config = config;
    }

    @GetMapping("/keys")
    Mono<Page<KeyView>> list() {
        return database.call(desk::all)
                .flatMap(issued -> views.catchUp(Stream.concat(
                                        ring.configuredKeys().stream(),
                                        issued.stream().map(StoredKey::key))
                                .toList())
                        .then(database.call(() -> Page.whole(Stream.concat(
                                        ring.configuredKeys().stream().map(views::ofConfigured),
                                        issued.stream().map(views::of))
                                .toList()))));
    }

    @GetMapping("/keys/{id}")
    Mono<KeyView> one(@PathVariable String id) {
        return Mono.justOrEmpty(ring.configuredKeys().stream()
                        .filter(key -> key.id().equals(id))
                        .findFirst())
                .flatMap(key -> views.catchUp(List.of(key)).then(Mono.fromSupplier(() -> views.ofConfigured(key))))
                .switchIfEmpty(database.call(() -> desk.find(id)).flatMap(this::shown));
    }

    @PostMapping("/keys")
    @ResponseStatus(HttpStatus.CREATED)
    Mono<KeyView> issue(ServerHttpRequest request) {
        return bodyOf(request)
                .map(TermsJson::read)
                .flatMap(terms -> database.call(() -> {
                    KeyDesk.Issued issued = desk.issue(terms, doorway.addressOf(request));
                    return views.of(issued.stored()).with(issued.secret());
                }));
    }

    @PatchMapping("/keys/{id}")
    Mono<KeyView> change(@PathVariable String id, ServerHttpRequest request) {
        return bodyOf(request)
                .flatMap(changes -> database.call(() -> desk.change(id, changes, doorway.addressOf(request))))
                .flatMap(this::shown);
    }

    @DeleteMapping("/keys/{id}")
    Mono<KeyView> revoke(@PathVariable String id, ServerHttpRequest request) {
        return database.call(() -> desk.revoke(id, doorway.addressOf(request))).flatMap(this::shown);
    }

    @GetMapping("/teams")
    Mono<Page<TeamView>> teams() {
        return views.catchUp(List.of())
                .then(Mono.fromSupplier(() -> Page.whole(config.current().settings().teams().stream()
                        .map(views::of)
                        .toList())));
    }

    private Mono<ObjectNode> bodyOf(ServerHttpRequest request) {
        return uploads.read(request, LARGEST_BODY, body -> Mono.just(Bodies.parse(body)));
    }

    private Mono<KeyView> shown(StoredKey stored) {
        return views.catchUp(List.of(stored.key())).then(Mono.fromSupplier(() -> views.of(stored)));
    }
}
