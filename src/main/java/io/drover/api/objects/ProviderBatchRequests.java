package io.drover.api.objects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.drover.access.ClientKey;
import io.drover.api.QueryParameters;
import io.drover.common.CallFailure;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.gateway.jobs.JobClient;
import io.drover.gateway.jobs.JobPoller;
import io.drover.jobs.Job;
import io.drover.jobs.JobKind;
import io.drover.jobs.JobRepository;
import io.drover.ownership.OwnedId;
import io.drover.provider.ProviderAccount;
import io.drover.responses.StoredObject;
import io.drover.store.Database;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.stereotype.Component;
import reactor.core.publisher.Mono;

/** Does what the routes for OpenAI's batches and for Anthropic's have in common. */
@Component
final class ProviderBatchRequests {

    /** Turns a provider's description of a batch into what its caller is shown. */
    interface View {
        /** @param charged whether the batch's results have been read and charged */
        byte[] show(LazyJsonObject batch, boolean charged);
    }

    private static final int DEFAULT_LIMIT = 20;
    private static final int MAX_LIMIT = 1000;

    private final JobRepository repository;
    private final JobPoller poller;
    private final Database database;

    ProviderBatchRequests(JobRepository repository, JobPoller poller, Database database) {
        this.repository = repository;
        this.poller = poller;
        this.database = database;
    }

    /** Finds a batch, and fails with a 404 unless it is the caller's own. */
    Mono<Job> find(StoredObjectRequests.Context context, JobKind kind, String id) {
        return findEvenIfDeleted(context, kind, id)
                .filter(job -> job.description() != null)
                .switchIfEmpty(Mono.error(() -> notFound(id)));
    }

    /** Fails with a 404 if the account is no longer configured, or if the caller may no longer use it. */
    static ProviderAccount holderOf(StoredObjectRequests.Context context, OwnedId object) {
        return context.holderOf(object).orElseThrow(() -> StoredObject.notFound(object.kind(), object.id()));
    }

    /** Passes on a request that the provider answers with the batch's description, and charges a batch that has ended. */
    Mono<byte[]> forward(StoredObjectRequests.Context context, JobKind kind, View view, String... idAndAction) {
        return find(context, kind, idAndAction[0])
                .flatMap(job -> context.forward(
                                holderOf(context, job.owner()), StoredObjectRequests.NO_BODY, kind.path(idAndAction))
                        .map(JobClient::parse)
                        .flatMap(batch -> record(job, batch).map(charged -> view.show(batch, charged))));
    }

    /**
     * Returns a page of the caller's own batches, newest first, each as its provider last described it.
     *
     * @param afterName the name of the parameter that gives the batch before the page
     */
    Mono<byte[]> list(
            StoredObjectRequests.Context context,
            JobKind kind,
            View view,
            ServerHttpRequest request,
            String afterName) {
        QueryParameters query = new QueryParameters(request, Set.of(afterName, "before_id", "limit")::contains);
        int limit = query.number("limit", 1, MAX_LIMIT).orElse(DEFAULT_LIMIT);
        Optional<String> before = query.text("before_id");
        List<String> keyIds = context.keys().stream().map(ClientKey::id).toList();
        return Mono.justOrEmpty(before.or(() -> query.text(afterName)))
                .flatMap(cursor -> findEvenIfDeleted(context, kind, cursor))
                .singleOptional()
                .flatMap(from -> database.call(
                        () -> repository.findPage(kind, keyIds, from.orElse(null), before.isEmpty(), limit + 1)))
                .map(jobs -> ItemList.of(
                        jobs.stream()
                                .limit(limit)
                                .sorted(Comparator.comparing(Job::id).reversed())
                                .map(job -> view.show(
                                        new LazyJsonObject(requireNonNull(job.description())
                                                .getBytes(UTF_8)),
                                        job.state() != Job.State.OPEN))
                                .toList(),
                        jobs.size() > limit));
    }

    /** Deletes a batch at its provider, which takes its results with it, and so must wait until they have been charged. */
    Mono<byte[]> delete(StoredObjectRequests.Context context, JobKind kind, String id) {
        return find(context, kind, id)
                .flatMap(job -> poller.requireSettled(kind, id)
                        .then(Mono.defer(() -> context.forward(
                                holderOf(context, job.owner()), StoredObjectRequests.NO_BODY, kind.path(id))))
                        .delayUntil(reply -> database.run(() -> repository.hide(job.id()))));
    }

    /** Returns whether the batch has been charged. */
    private Mono<Boolean> record(Job job, LazyJsonObject batch) {
        return job.kind().hasEnded(batch)
                ? poller.tryToSettle(job)
                : database.run(() -> repository.describe(job.id(), new String(batch.toBytes(), UTF_8)))
                        .thenReturn(false);
    }

    /** A caller who deletes while paging has a deleted batch as its cursor. */
    private Mono<Job> findEvenIfDeleted(StoredObjectRequests.Context context, JobKind kind, String id) {
        return Mono.just(id)
                .filter(OwnedId::isRecordable)
                .flatMap(valid -> database.call(() -> repository.findByProviderId(kind, valid)))
                .flatMap(Mono::justOrEmpty)
                .filter(job -> job.owner().belongsTo(context.keys()))
                .switchIfEmpty(Mono.error(() -> notFound(id)));
    }

    private static CallFailure notFound(String id) {
        return StoredObject.notFound(OwnedId.Kind.BATCH, id);
    }
}
