package io.drover.api.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.access.ClientKey;
import io.drover.api.QueryParameters;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.gateway.call.StorableText;
import io.drover.ownership.FileEntry;
import io.drover.ownership.FileQuery;
import io.drover.ownership.FileRepository;
import io.drover.ownership.OwnedId;
import io.drover.store.Database;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Lists a key's files from Drover's own records, because a provider's list has the files of every key. */
@Component
final class FileLister {
    private static final int MAX_PAGE_SIZE = 1000;
    private static final int MAX_OPENAI_LIMIT = 10_000;
    private static final int DEFAULT_ANTHROPIC_LIMIT = 20;
    private static final int MAX_IDS = 100;
    private static final int CONCURRENT_LOOK_UPS = 4;

    private final FileRepository files;
    private final Database database;

    FileLister(FileRepository files, Database database) {
        this.files = files;
        this.database = database;
    }

    Mono<byte[]> list(StoredObjectRequests.Context context, ServerHttpRequest request, Dialect dialect) {
        List<String> keyIds = context.keys().stream().map(ClientKey::id).toList();
        FileQuery query = dialect == Dialect.MESSAGES ? anthropicQuery(keyIds, request) : openAiQuery(keyIds, request);
        return database.call(() -> files.list(query))
                .flatMap(found -> Flux.fromIterable(found)
                        .take(query.limit())
                        .flatMapSequential(file -> describe(file, context), CONCURRENT_LOOK_UPS)
                        .collectList()
                        .map(page -> dialect == Dialect.MESSAGES
                                ? anthropicPage(page, found.size() > query.limit(), query)
                                : ItemList.of(page, found.size() > query.limit())));
    }

    private static FileQuery openAiQuery(List<String> keyIds, ServerHttpRequest request) {
        QueryParameters query = new QueryParameters(request, name -> name.matches("purpose|order|after|limit"));
        return new FileQuery(
                keyIds,
                Dialect.CHAT,
                query.text("purpose").orElse(null),
                List.of(),
                query.oneOf("order", List.of("desc", "asc")).equals("desc"),
                query.text("after").orElse(null),
                Math.min(query.number("limit", 1, MAX_OPENAI_LIMIT).orElse(MAX_PAGE_SIZE), MAX_PAGE_SIZE));
    }

    /** Anthropic's SDKs page with {@code page}, and those from the time of the beta with {@code after_id} or {@code before_id}. */
    private static FileQuery anthropicQuery(List<String> keyIds, ServerHttpRequest request) {
        QueryParameters query = new QueryParameters(request, name -> name.matches("page|after_id|before_id|limit"));
        List<String> ids = Stream.of("ids", "ids[]")
                .flatMap(name -> request.getQueryParams().getOrDefault(name, List.of()).stream())
                .filter(Objects::nonNull)
                .flatMap(value -> Stream.of(value.split(",")))
                .map(StorableText::of)
                .distinct()
                .toList();
        if (ids.size() > MAX_IDS) {
            throw FailureKind.BAD_REQUEST.because("ids may have " + MAX_IDS + " entries at most.");
        }
        return new FileQuery(
                keyIds,
                Dialect.MESSAGES,
                null,
                ids,
                query.text("before_id").isEmpty(),
                query.text("before_id")
                        .or(() -> query.text("page"))
                        .or(() -> query.text("after_id"))
                        .orElse(null),
                query.number("limit", 1, MAX_PAGE_SIZE).orElse(ids.isEmpty() ? DEFAULT_ANTHROPIC_LIMIT : MAX_IDS));
    }

    private static byte[] anthropicPage(List<byte[]> found, boolean hasMore, FileQuery query) {
        List<byte[]> newestFirst = new ArrayList<>(found);
        if (!query.newestFirst()) {
            Collections.reverse(newestFirst);
        }
        LazyJsonObject page = new LazyJsonObject(ItemList.of(newestFirst, hasMore));
        page.remove("object");
        page.setBytes("next_page", hasMore && query.newestFirst() ? page.getBytes("last_id") : "null".getBytes(UTF_8));
        return page.toBytes();
    }

    /** A batch's output is described when it is first listed. If its provider cannot say more, its id has to do. */
    private Mono<byte[]> describe(FileEntry file, StoredObjectRequests.Context context) {
        if (file.description() != null) {
            return Mono.just(file.description().getBytes(UTF_8));
        }
        return context.findOwned(OwnedId.Kind.FILE, file.id())
                .flatMap(owner -> Mono.justOrEmpty(context.holderOf(owner)))
                .flatMap(holder ->
                        context.forward(holder, StoredObjectRequests.NO_BODY, FilesController.FILES, file.id()))
                .delayUntil(reply -> database.run(() -> files.describe(FileDescription.read(reply, file.dialect()))))
                .onErrorResume(
                        FilesController::isNotFound,
                        gone -> database.run(() -> files.markGone(file.id())).then(Mono.empty()))
                .onErrorComplete()
                .defaultIfEmpty(Json.toBytes(
                        Json.object().put("id", file.id()).put("object", "file").put("purpose", file.purpose())));
    }
}
