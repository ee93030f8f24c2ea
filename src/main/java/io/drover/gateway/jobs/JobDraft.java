package io.drover.gateway.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.access.ClientKey;
import io.drover.access.Payer;
import io.drover.config.ConfigSnapshot;
import io.drover.dialect.Endpoint;
import io.drover.dialect.scan.RequestSummary;
import io.drover.gateway.call.AttributionHeaders;
import io.drover.gateway.call.CallHeaders;
import io.drover.gateway.call.StorableText;
import io.drover.gateway.recording.CallRecordMapper;
import io.drover.jobs.Job;
import io.drover.jobs.JobKind;
import io.drover.jobs.JobTerms;
import io.drover.ledger.AttemptRecord;
import io.drover.ledger.Attribution;
import io.drover.ledger.Bill;
import io.drover.ledger.CallRecord;
import io.drover.ledger.ProviderReply;
import io.drover.ledger.stored.StoredRecordCodec;
import io.drover.model.Deployment;
import io.drover.model.Model;
import io.drover.pricing.Price;
import io.drover.provider.ProviderAccount;
import io.drover.routing.UpstreamModelNameLookup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Collects the terms of a new job from its request and from the configuration. */
final class JobDraft {

    private final JobKind kind;
    private final ProviderAccount account;
    private final ConfigSnapshot snapshot;
    private final ClientKey key;
    private final List<Payer> payers;
    private final CallRecord.Caller caller;
    private final Attribution attribution;
    private final List<JobTerms.Part> parts = new ArrayList<>();
    private final Map<String, Price> otherPrices = new HashMap<>();

    /** @param request the request's summary, if it is that of a call, whose body may name a session and an end user */
    JobDraft(
            JobKind kind,
            ProviderAccount account,
            ConfigSnapshot snapshot,
            ClientKey key,
            HttpHeaders http,
            @Nullable RequestSummary request) {
        this.kind = kind;
        this.account = account;
        this.snapshot = snapshot;
        this.key = key;
        AttributionHeaders named = new AttributionHeaders(http);
        named.requireWithinLimits();
        String user = named.userOr(snapshot.settings().userHeaders(), request == null ? null : request.endUser());
        this.attribution = CallRecordMapper.attributionOf(key.policy(), user, named.tags());
        this.payers = key.payers(snapshot.access(), user);
        CallHeaders headers = new CallHeaders(http);
        String team = key.policy().team();
        this.caller = new CallRecord.Caller(
                key.id(),
                key.name(),
                team == null ? "" : snapshot.access().team(team).name(),
                headers.client(),
                headers.sessionOr(request == null ? null : request.cacheKey()),
                headers.requestId(),
                headers.traceId());
    }

    /** Returns the first payer that has a budget, if any has. */
    Optional<Payer> budgetOwner() {
        return payers.stream().filter(payer -> payer.budget() != null).findFirst();
    }

    /** @param price the price of the job's requests, with any discount that no tier stands for */
    void addModel(
            Model model,
            Deployment deployment,
            @Nullable Price price,
            Endpoint endpoint,
            long requests,
            long inputTokens) {
        String provider = account.provider().name();
        CallRecord call = new CallRecord(
                "",
                0,
                caller,
                new CallRecord.Route(
                        CallRecordMapper.dialectOf(endpoint), false, model.name(), provider, "", "", false),
                200,
                CallRecord.OK,
                0,
                null,
                List.of(new AttemptRecord(
                        model.name(),
                        provider,
                        account.key().id(),
                        CallRecord.OK,
                        0,
                        0,
                        Bill.NOTHING,
                        ProviderReply.NONE)),
                model.name(),
                "",
                List.of(),
                null,
                attribution,
                List.of(),
                "");
        parts.add(new JobTerms.Part(
                new String(StoredRecordCodec.encodeCall(call), UTF_8),
                model.metricLabel(),
                deployment.upstreamModel(),
                requests,
                inputTokens,
                price == null ? null : price.withDefaultBatchTier()));
    }

    /** Notes the price of a model that a request names in a tool or as a fallback, by the provider's name for it. */
    void addOtherModel(String name) {
        new UpstreamModelNameLookup(snapshot, account.provider())
                .deploymentOf(name)
                .map(deployment -> deployment.metadata().price())
                .ifPresent(price -> otherPrices.put(StorableText.of(name), price.withDefaultBatchTier()));
    }

    Job toJob(String url, String inputFileId, Instant now) {
        JobTerms terms = new JobTerms(
                url,
                inputFileId,
                payers.stream().map(JobTerms.StoredPayer::from).toList(),
                parts,
                otherPrices,
                account.provider().adapter().cacheRatios());
        return Job.open(kind, key, account.name(), now, terms);
    }
}
