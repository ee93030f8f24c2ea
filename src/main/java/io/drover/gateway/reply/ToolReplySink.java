package io.drover.gateway.reply;

import static java.util.Objects.requireNonNull;

import io.drover.common.CallFailure;
import io.drover.gateway.call.Call;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpResponse;
import reactor.core.publisher.Mono;

/** Keeps the response to a tool call for the MCP endpoint, which writes it, and sets the call's headers while it can. */
public final class ToolReplySink implements WholeReplySink {

    private final Call call;
    private byte @Nullable [] body;

    public ToolReplySink(Call call) {
        this.call = call;
        setHeaders(ReplyHeaderWriter::setCallId);
    }

    @Override
    public void prepare() {
        setHeaders(ReplyHeaderWriter::setGuardrails);
    }

    @Override
    public Mono<Void> sendWhole(byte[] body) {
        this.body = body;
        return Mono.empty();
    }

    /** The endpoint turns the failure into a JSON-RPC error. */
    @Override
    public Mono<Void> sendFailure(CallFailure failure) {
        return Mono.error(failure);
    }

    /** Returns the response, once the call has ended without a failure. */
    public byte[] body() {
        return requireNonNull(body);
    }

    private void setHeaders(BiConsumer<Call, BiConsumer<String, String>> writer) {
        ServerHttpResponse response = call.request().exchange().getResponse();
        if (!response.isCommitted()) {
            writer.accept(call, response.getHeaders()::set);
        }
    }
}
