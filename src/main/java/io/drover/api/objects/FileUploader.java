package io.drover.api.objects;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.config.LiveConfig;
import io.drover.gateway.body.FormReader;
import io.drover.gateway.files.BatchInputReader;
import io.drover.gateway.files.ObjectProviderSelector;
import io.drover.gateway.upload.Form;
import io.drover.gateway.upload.FormBody;
import io.drover.gateway.upload.FormPart;
import io.drover.ownership.BatchInput;
import io.drover.ownership.FileEntry;
import io.drover.ownership.FileRepository;
import io.drover.ownership.OwnedId;
import io.drover.provider.ProviderAccount;
import io.drover.store.Database;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Sends an uploaded file on to a provider account, and records whose it is. */
@Component
final class FileUploader {
    /**
     * After these failures the account is not likely to take the file soon. Any other failure is
     * the caller's to retry, so that a passing fault does not leave a key's files at several accounts.
     */
    private static final Set<FailureKind> TRY_NEXT_ACCOUNT = Set.of(
            FailureKind.KEY_REFUSED,
            FailureKind.KEY_FORBIDDEN,
            FailureKind.OUT_OF_MONEY,
            FailureKind.NO_CREDENTIALS,
            FailureKind.UNREACHABLE);

    private final LiveConfig config;
    private final FormReader forms;
    private final BatchInputReader batchInputs;
    private final FileRepository files;
    private final Database database;

    FileUploader(
            LiveConfig config,
            FormReader forms,
            BatchInputReader batchInputs,
            FileRepository files,
            Database database) {
        this.config = config;
        this.forms = forms;
        this.batchInputs = batchInputs;
        this.files = files;
        this.database = database;
    }

    Mono<byte[]> upload(StoredObjectRequests.Context context, ServerHttpRequest request, Dialect dialect) {
        ObjectProviderSelector selector = ObjectProviderSelector.of(context.key(), config.current());
        String model = ObjectProviderSelector.modelIn(request);
        // A model that the key may not use is refused before the file is read.
        List<ProviderAccount> ofModel = model == null ? null : selector.accountsForFile(dialect, model);
        return forms.read(request, context.key().id(), 1, form -> {
            FormPart.File file = form.file("file");
            String purpose = form.text("purpose");
            if (dialect == Dialect.CHAT && purpose != null && purpose.strip().equalsIgnoreCase("batch")) {
                return batchInputs.readFile(
                        file.content(),
                        request,
                        context.keys(),
                        batch -> send(
                                context,
                                form.with(file.withContent(batch.content())),
                                dialect,
                                batch.accounts(),
                                batch.input()));
            }
            return send(
                    context, form, dialect, ofModel == null ? selector.accountsForFile(dialect, null) : ofModel, null);
        });
    }

    private Mono<byte[]> send(
            StoredObjectRequests.Context context,
            Form form,
            Dialect dialect,
            List<ProviderAccount> accounts,
            @Nullable BatchInput batchInput) {
        ProviderAccount account = accounts.get(0);
        return context.forward(account, new FormBody(form), FilesController.FILES)
                .delayUntil(reply -> {
                    FileEntry file = FileDescription.read(reply, dialect);
                    OwnedId owner = OwnedId.of(file.id(), OwnedId.Kind.FILE, context.key(), account.name());
                    return database.run(() -> files.add(owner, file, batchInput));
                })
                .onErrorResume(
                        error -> accounts.size() > 1
                                && error instanceof CallFailure failure
                                && TRY_NEXT_ACCOUNT.contains(failure.kind()),
                        error -> send(context, form, dialect, accounts.subList(1, accounts.size()), batchInput));
    }
}
