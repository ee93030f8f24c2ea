package io.drover.gateway.route;

import io.drover.dialect.Endpoint;
import io.drover.gateway.body.HeapBudgets;
import io.drover.gateway.call.Call;
import io.drover.gateway.reply.HttpReplySink;
import io.drover.gateway.runner.CallExecution;
import io.drover.gateway.runner.CallRunner;
import io.drover.limits.MemoryBudget;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Starts the calls that arrive over HTTP, and runs the {@link CallPipeline}'s filters on them. */
@Component
final class HttpCallStarter {
    private final CallRunner runner;
    private final CallPipeline pipeline;
    private final MemoryBudget replyMemory;

    HttpCallStarter(CallRunner runner, CallPipeline pipeline, HeapBudgets heap) {
        this.pipeline = pipeline;
        this.runner = runner;
        this.replyMemory = heap.replies();
    }

    /** Runs a call to its end, for a request that passes none of Gateway's filters. */
    Mono<Void> run(Endpoint endpoint, ServerWebExchange exchange) {
        return runner.run(AzurePathFilter.callRequestOf(endpoint, exchange), sinkFor(exchange.getResponse()), pipeline)
                .then();
    }

    /** Runs a call on a Gateway route until it has a reply, which {@link ReplyWriteFilter} then sends. */
    Mono<Void> awaitReply(Endpoint endpoint, ServerWebExchange exchange) {
        PendingHttpReply reply = PendingHttpReply.of(exchange);
        reply.discardEarlierCall();
        CallExecution<HttpReplySink> execution =
                runner.start(AzurePathFilter.callRequestOf(endpoint, exchange), sinkFor(reply.response()));
        reply.setExecution(execution);
        return execution.awaitReply(pipeline);
    }

    private Function<Call, HttpReplySink> sinkFor(ServerHttpResponse response) {
        return call -> new HttpReplySink(call, response, replyMemory);
    }
}
