package io.drover.api.objects;

import static io.drover.jobs.JobKind.OPENAI_BATCH;

import io.drover.common.FailureKind;
import io.drover.dialect.Endpoint;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.dialect.scan.JsonFieldNameValidator;
import io.drover.gateway.jobs.BatchStarter;
import io.drover.ownership.BatchInput;
import io.drover.ownership.FileRepository;
import io.drover.ownership.OwnedId;
import io.drover.provider.ProviderAccount;
import io.drover.store.Database;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Serves OpenAI's batches, which the provider runs from a file. Drover's own batches are at {@code /v1/batch}. */
@RestController
@RequestMapping({"/v1/batches", "/batches", "/v1/v1/batches"})
class OpenAiBatchesController {

    private static final Set<String> CHECKED_MEMBERS = Set.of("input_file_id", "endpoint");

    private final StoredObjectRequests requests;
    private final ProviderBatchRequests batches;
    private final BatchStarter starter;
    private final FileRepository files;
    private final Database database;

    OpenAiBatchesController(
            StoredObjectRequests requests,
            ProviderBatchRequests batches,
            BatchStarter starter,
            FileRepository files,
            Database database) {
        this.requests = requests;
        this.batches = batches;
        this.starter = starter;
        this.files = files;
        this.database = database;
    }

    @PostMapping
    Mono<ResponseEntity<byte[]>> create(ServerHttpRequest request) {
        return requests.serve(request, context -> context.withBody(json -> create(context, request, json)));
    }

    @GetMapping
    Mono<ResponseEntity<byte[]>> list(ServerHttpRequest request) {
        return requests.serve(
                request,
                context -> batches.list(context, OPENAI_BATCH, OpenAiBatchesController::show, request, "after"));
    }

    @GetMapping("/{id}")
    Mono<ResponseEntity<byte[]>> get(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(
                request, context -> batches.forward(context, OPENAI_BATCH, OpenAiBatchesController::show, id));
    }

    @PostMapping("/{id}/cancel")
    Mono<ResponseEntity<byte[]>> cancel(@PathVariable String id, ServerHttpRequest request) {
        return requests.serve(
                request,
                context -> batches.forward(context, OPENAI_BATCH, OpenAiBatchesController::show, id, "cancel"));
    }

    private Mono<byte[]> create(StoredObjectRequests.Context context, ServerHttpRequest request, byte[] json) {
        LazyJsonObject body = new LazyJsonObject(json);
        rejectMiscasedMembers(json);
        String fileId = body.getText("input_file_id");
        if (fileId.isEmpty()) {
            throw FailureKind.BAD_REQUEST.because("Set \"input_file_id\" to the id of a file with the purpose batch.");
        }
        return context.findOwned(OwnedId.Kind.FILE, fileId).flatMap(file -> {
            ProviderAccount account = ProviderBatchRequests.holderOf(context, file);
            return database.call(() -> files.batchInputOf(fileId))
                    .map(found -> requireInputFor(body.getText("endpoint"), found))
                    .flatMap(input -> starter.start(
                            new BatchStarter.NewBatch(
                                    OPENAI_BATCH, account, input, fileId, context.key(), request.getHeaders()),
                            Mono.defer(() -> context.forward(account, json, OPENAI_BATCH.path()))))
                    .map(created -> show(new LazyJsonObject(created), false));
        });
    }

    /** A server that ignores letter case might run a file that was not checked. */
    private static void rejectMiscasedMembers(byte[] body) {
        try (JsonCursor json = JsonCursor.truncatingLongStrings(body, 0, body.length)) {
            json.forEachMember(name -> {
                if (!CHECKED_MEMBERS.contains(name)
                        && CHECKED_MEMBERS.contains(JsonFieldNameValidator.foldCase(name))) {
                    throw FailureKind.BAD_REQUEST.because("Write \"" + name + "\" in lower case.");
                }
            });
        }
    }

    /** Azure's clients write both the endpoint and the lines' url without {@code /v1}. */
    private static BatchInput requireInputFor(String endpoint, Optional<BatchInput> found) {
        BatchInput input = found.orElseThrow(() -> FailureKind.BAD_REQUEST.because(
                "The input file was not uploaded with the purpose batch, or has been deleted."));
        if (!Endpoint.fromPath(endpoint).equals(Endpoint.fromPath(input.url()))) {
            throw FailureKind.BAD_REQUEST.because(
                    "\"endpoint\" must be " + input.url() + ", as in the lines of the file.");
        }
        return input;
    }

    /** A batch is shown as ended, and with its files, only once it has been charged, because the files are its key's from then on. */
    private static byte[] show(LazyJsonObject batch, boolean charged) {
        if (!charged) {
            if (OPENAI_BATCH.hasEnded(batch)) {
                batch.set("status", StringNode.valueOf("finalizing"));
            }
            Stream.of("output_file_id", "error_file_id")
                    .filter(name -> !batch.getText(name).isEmpty())
                    .forEach(name -> batch.set(name, NullNode.getInstance()));
        }
        return batch.toBytes();
    }
}
