package io.drover.api.admin;

import io.drover.cache.ReplyCache;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.DeleteMapping;
import reactor.core.publisher.Mono;

@AdminController
class CacheController {
    record Cleared(long removed) {}

    private final ReplyCache cache;
    private final AdminChangeAuditor changes;

    CacheController(ReplyCache cache, AdminChangeAuditor changes) {
        this.cache = cache;
        this.changes = changes;
    }

    @DeleteMapping("/admin/cache")
    Mono<Cleared> clear(ServerHttpRequest request) {
        return changes.made(request, "cache.clear", "", new Cleared(cache.clear()));
    }
}
