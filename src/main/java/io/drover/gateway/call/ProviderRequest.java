package io.drover.gateway.call;

import io.drover.common.Dialect;
import io.drover.dialect.scan.RequestSummary;
import io.drover.provider.spi.ProviderRoute;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The request that one attempt sends to its provider.
 *
 * @param summary the summary of this body, not of the caller's
 * @param hidesUsageEvent whether Drover asked for a usage event that the caller did not ask for and must not get
 * @param droppedFields the caller's fields that this request leaves out, joined by commas
 */
public record ProviderRequest(
        ProviderRoute route,
        String url,
        List<ByteBuffer> body,
        RequestSummary summary,
        boolean hidesUsageEvent,
        String droppedFields) {

    /** Returns the dialect of this request, which may differ from the caller's. */
    public Dialect dialect() {
        return route.api().dialect();
    }

    ProviderRequest withoutBody() {
        return new ProviderRequest(route, url, List.of(), summary, hidesUsageEvent, droppedFields);
    }
}
