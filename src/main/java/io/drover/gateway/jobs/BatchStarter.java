package io.drover.gateway.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.access.AllowLists;
import io.drover.access.ClientKey;
import io.drover.access.Payer;
import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.ConfigSnapshot;
import io.drover.config.LiveConfig;
import io.drover.dialect.Endpoint;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.gateway.call.StorableText;
import io.drover.jobs.Job;
import io.drover.jobs.JobKind;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.ownership.BatchInput;
import io.drover.ownership.OwnedId;
import io.drover.pricing.Price;
import io.drover.provider.ProviderAccount;
import io.drover.routing.TargetEligibility;
import io.drover.routing.UpstreamModelNameLookup;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Checks a new batch against what its key may use now, reserves its worst case, and has its provider start it. */
@Component
public final class BatchStarter {

    /** @param inputFileId an empty string unless the batch is made from a file */
    public record NewBatch(
            JobKind kind,
            ProviderAccount account,
            BatchInput input,
            String inputFileId,
            ClientKey key,
            HttpHeaders headers) {}

    private final JobService jobs;
    private final LiveConfig config;
    private final Clock clock;

    BatchStarter(JobService jobs, LiveConfig config, Clock clock) {
        this.jobs = jobs;
        this.config = config;
        this.clock = clock;
    }

    /**
     * Returns the provider's description of the batch, once that is recorded.
     *
     * @param send asks the provider for the batch
     */
    public Mono<byte[]> start(NewBatch batch, Mono<byte[]> send) {
        ConfigSnapshot snapshot = config.current();
        JobDraft draft = new JobDraft(batch.kind(), batch.account(), snapshot, batch.key(), batch.headers(), null);
        BigDecimal worstCase = BigDecimal.ZERO;
        for (BatchInput.ModelUse use : batch.input().models()) {
            worstCase = worstCase.add(addModel(use, batch, draft, snapshot));
        }
        for (String name : batch.input().extraModels()) {
            if (new UpstreamModelNameLookup(snapshot, batch.account().provider())
                    .namesOf(name)
                    .noneMatch(batch.key().allowLists(snapshot.access())::allowsModel)) {
                throw FailureKind.FORBIDDEN.because("This key may not use the model " + StorableText.of(name)
                        + ", which the batch names in a tool or as a fallback.");
            }
            draft.addOtherModel(name);
        }
        Job job = draft.toJob(batch.input().url(), batch.inputFileId(), clock.instant());
        // The result is cached, so that the provider's answer is recorded even if the caller has hung up.
        return jobs.open(job, worstCase, snapshot.resilience().totalTimeout())
                .then(send.map(BatchStarter::requireId)
                        .onErrorResume(
                                error -> jobs.abandon(job, mayRunAfter(error)).then(Mono.error(error))))
                .flatMap(created -> jobs.confirm(job, created.getText("id"), new String(created.toBytes(), UTF_8))
                        .thenReturn(created.toBytes()))
                .cache();
    }

    /** Returns the worst case of the requests to the model. */
    private static BigDecimal addModel(
            BatchInput.ModelUse use, NewBatch batch, JobDraft draft, ConfigSnapshot snapshot) {
        AllowLists allowed = batch.key().allowLists(snapshot.access());
        if (!allowed.allowsModel(use.model())) {
            throw FailureKind.FORBIDDEN.because("This key may not use the model " + use.model() + ".");
        }
        Supplier<CallFailure> changed = () -> FailureKind.BAD_REQUEST.because(
                "The model " + use.model() + " has changed since the file was uploaded. Upload the file again.");
        Model model =
                snapshot.modelNames().find(use.model()).orElseThrow(changed).model();
        Deployment deployment = model.deployments().stream()
                .filter(each ->
                        each.provider().name().equals(batch.account().provider().name())
                                && each.upstreamModel().equals(use.upstreamModel()))
                .findFirst()
                .orElseThrow(changed);
        Endpoint endpoint = Endpoint.fromPath(batch.input().url()).orElseThrow();
        Price price = deployment.metadata().price();
        draft.addModel(model, deployment, price, endpoint, use.requests(), use.inputTokens());
        if (price != null && use.worstCaseUsd() != null) {
            return use.worstCaseUsd().multiply(price.batchFactor());
        }
        Optional<Payer> budgetOwner = draft.budgetOwner();
        if (budgetOwner.isEmpty() || endpoint.operation().isFree()) {
            return BigDecimal.ZERO;
        }
        throw deployment.metadata().isPricedFor(endpoint.operation())
                ? changed.get()
                : TargetEligibility.noPriceFailure(budgetOwner.get().describe(), model.name(), deployment.metadata());
    }

    private static LazyJsonObject requireId(byte[] reply) {
        LazyJsonObject batch = JobClient.parse(reply);
        if (!OwnedId.isRecordable(batch.getText("id"))) {
            throw FailureKind.BAD_REPLY.because("The provider's reply names no batch.");
        }
        return batch;
    }

    /** A provider that has answered with an error has made no batch. */
    private static boolean mayRunAfter(Throwable error) {
        return !(error instanceof CallFailure failure)
                || (failure.kind().isProviderFault() && failure.kind() != FailureKind.SERVER_ERROR);
    }
}
