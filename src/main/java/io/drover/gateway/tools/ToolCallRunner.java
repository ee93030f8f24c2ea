package io.drover.gateway.tools;

import io.drover.access.KeyWatcher;
import io.drover.access.McpAccess;
import io.drover.common.FailureKind;
import io.drover.config.McpServer;
import io.drover.dialect.Endpoint;
import io.drover.gateway.call.CallFilter;
import io.drover.gateway.call.CallRequest;
import io.drover.gateway.call.FilterChains;
import io.drover.gateway.call.ToolUse;
import io.drover.gateway.extension.ExtensionFilter;
import io.drover.gateway.extension.ReplyHooksFilter;
import io.drover.gateway.filter.call.AuthenticationFilter;
import io.drover.gateway.filter.call.CaptureFilter;
import io.drover.gateway.filter.call.KeyAdmissionFilter;
import io.drover.gateway.recording.CallRecorder;
import io.drover.gateway.reply.ToolReplySink;
import io.drover.gateway.runner.CallRunner;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** Runs a call to an MCP tool as a call: under the key's limits, through guardrails and capture, and into the ledger. */
@Component
public final class ToolCallRunner {

    private final CallRunner runner;
    private final CallRecorder recorder;
    private final KeyWatcher keyWatcher;
    private final AuthenticationFilter authentication;
    private final KeyAdmissionFilter admission;
    private final ExtensionFilter extensions;
    private final CaptureFilter capture;
    private final ReplyHooksFilter replyHooks;

    ToolCallRunner(
            CallRunner runner,
            CallRecorder recorder,
            KeyWatcher keyWatcher,
            AuthenticationFilter authentication,
            KeyAdmissionFilter admission,
            ExtensionFilter extensions,
            CaptureFilter capture,
            ReplyHooksFilter replyHooks) {
        this.runner = runner;
        this.recorder = recorder;
        this.keyWatcher = keyWatcher;
        this.authentication = authentication;
        this.admission = admission;
        this.extensions = extensions;
        this.capture = capture;
        this.replyHooks = replyHooks;
    }

    /**
     * Returns what the server sends during the call, and then its response, which comes once the journal has the call.
     * A refusal is a {@link CallFailure}, and is {@code NOT_FOUND} for a tool that the key may not use.
     *
     * @param tool the tool's own name
     * @param request the {@code tools/call} message
     * @param send sends that message as the guardrails have left it, and gives messages that end in the response
     */
    public Flux<ObjectNode> run(
            ServerWebExchange exchange,
            McpServer server,
            String tool,
            ObjectNode request,
            Function<ObjectNode, Flux<ObjectNode>> send) {
        return Flux.defer(() -> {
            Predicate<McpAccess> isAllowed = access -> access.findServer(server.name())
                    .filter(current -> access.allowsTool(current, tool))
                    .isPresent();
            ToolExchange toolExchange = new ToolExchange(
                    new ToolUse(tool),
                    request,
                    message -> keyWatcher.whileAccepted(
                            exchange.getRequest(), isAllowed, Flux.defer(() -> send.apply(message))));
            Mono<ObjectNode> response = runner.run(
                            CallRequest.external(Endpoint.ofTools(server.name()), exchange),
                            ToolReplySink::new,
                            filtersFor(isAllowed, toolExchange))
                    .map(sink -> toolExchange.responseOf(sink.body()));
            return toolExchange.messagesEndingIn(response);
        });
    }

    private GatewayFilterChain filtersFor(Predicate<McpAccess> isAllowed, ToolExchange toolExchange) {
        CallFilter nameTool = (call, next) -> {
            call.setToolUse(toolExchange.use());
            return next;
        };
        CallFilter readBody = (call, next) -> {
            if (!isAllowed.test(McpAccess.of(call.caller().keys(), call.snapshot()))) {
                throw FailureKind.NOT_FOUND.because("This key has no tool of that name.");
            }
            call.body().set(toolExchange.body());
            return next;
        };
        CallFilter send =
                (call, next) -> recorder.recordAttemptStart(call).then(Mono.defer(() -> toolExchange.send(call)));
        return FilterChains.of(
                List.of(nameTool, authentication, readBody, admission, extensions, capture, replyHooks, send));
    }
}
