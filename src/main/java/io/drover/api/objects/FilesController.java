package io.drover.api.objects;

import static io.drover.ownership.OwnedId.Kind.FILE;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.ownership.FileRepository;
import io.drover.provider.ProviderAccount;
import io.drover.responses.StoredObject;
import io.drover.store.Database;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Serves OpenAI's and Anthropic's routes for files, which have the same paths. The files themselves are at the providers. */
@RestController
@RequestMapping({"/v1/files", "/files", "/v1/v1/files"})
class FilesController {
    static final String FILES = "files";

    private final StoredObjectRequests requests;
    private final FileUploader uploader;
    private final FileLister lister;
    private final FileRepository files;
    private final Database database;

    FilesController(
            StoredObjectRequests requests,
            FileUploader uploader,
            FileLister lister,
            FileRepository files,
            Database database) {
        this.requests = requests;
        this.uploader = uploader;
        this.lister = lister;
        this.files = files;
        this.database = database;
    }

    @PostMapping
    Mono<ResponseEntity<byte[]>> upload(ServerHttpRequest request) {
        return requests.serve(request, context -> uploader.upload(context, request, dialectOf(request)));
    }

    @GetMapping
    Mono<ResponseEntity<byte[]>> list(ServerHttpRequest request) {
        return requests.serve(request, context -> lister.list(context, request, dialectOf(request)));
    }

    @GetMapping("/{id}")
    Mono<ResponseEntity<byte[]>> describe(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(
                request,
                context -> holderOf(id, context, request)
                        .flatMap(holder -> context.forward(holder, StoredObjectRequests.NO_BODY, FILES, id)));
    }

    @GetMapping("/{id}/content")
    Mono<Void> download(@PathVariable String id, ServerHttpRequest request, ServerHttpResponse response) {
        return requests.serveDownload(
                request,
                context -> holderOf(id, context, request)
                        .flatMap(holder -> context.download(holder, response, FILES, id, "content")));
    }

    /** A file that the provider has lost already leaves the list too. */
    @DeleteMapping("/{id}")
    Mono<ResponseEntity<byte[]>> delete(@PathVariable String id, ServerHttpRequest request) {
        Mono<Void> markGone = database.run(() -> files.markGone(id));
        return requests.serve(
                request,
                context -> holderOf(id, context, request)
                        .flatMap(holder -> context.forward(holder, StoredObjectRequests.NO_BODY, FILES, id)
                                .onErrorResume(FilesController::isNotFound, gone -> markGone.then(Mono.error(gone)))
                                .delayUntil(reply -> markGone)));
    }

    static boolean isNotFound(Throwable error) {
        return error instanceof CallFailure failure && failure.kind() == FailureKind.NOT_FOUND;
    }

    private static Mono<ProviderAccount> holderOf(
            String id, StoredObjectRequests.Context context, ServerHttpRequest request) {
        return context.findOwned(FILE, id)
                .map(file -> context.holderOf(file)
                        .orElseThrow(() -> FailureKind.NOT_FOUND.because(
                                "The file '" + id + "' is at a provider account that this key cannot use.")))
                .filter(holder -> holder.provider().adapter().fileDialect() == dialectOf(request))
                .switchIfEmpty(Mono.error(() -> StoredObject.notFound(FILE, id)));
    }

    private static Dialect dialectOf(ServerHttpRequest request) {
        return request.getHeaders().containsHeader("anthropic-version") ? Dialect.MESSAGES : Dialect.CHAT;
    }
}
