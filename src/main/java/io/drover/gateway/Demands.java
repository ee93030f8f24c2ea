package io.drover.gateway;

import io.drover.access.ClientKey;
import io.drover.access.Payer;
import io.drover.conversation.Operation;
import io.drover.dialect.GistScanner;
import io.drover.dialect.RequestOutline;
import io.drover.gateway.call.CallHeaders;
import io.drover.routing.Demand;
import io.drover.routing.Wishes;
import java.util.List;

/** Says what a request demands, for calls and for {@code /v1/route} alike. */
public final class Demands {
    private Demands() {}

    /**
     * @param keys the one to be charged first
     * @param payers those whose budgets apply
     * @throws CallFailure if a header is out of range
     */
    public static Demand of(
            Operation operation,
            RequestOutline request,
            byte[] body,
            CallHeaders headers,
            List<ClientKey> keys,
            List<Payer> payers) {
        ClientKey key = keys.get(0);
        String session = headers.sessionOr(request.cacheKey());
        Wishes wishes = new Wishes(
                headers.task(),
                Math.max(headers.priority(), key.terms().bestPriority()),
                headers.deadlineMillis(),
                headers.maxCostUsd());
        return new Demand(
                request.model(),
                operation,
                request.stream(),
                request.inputTokens(),
                request.output().cap(),
                request.modalities(),
                request.hasTools(),
                headers.fallbacks(),
                session.isEmpty() ? null : session,
                request.continues(),
                ClientKey.nameOf(keys),
                key::allowsModel,
                key::allowsProvider,
                payers.stream()
                        .filter(payer -> payer.budget() != null)
                        .map(Payer::inWords)
                        .findFirst()
                        .orElse(null),
                wishes,
                () -> GistScanner.scan(body));
    }
}
