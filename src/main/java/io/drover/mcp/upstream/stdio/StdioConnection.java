package io.drover.mcp.upstream.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.CallFailure;
import io.drover.common.FailureKind;
import io.drover.config.McpServer;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.limits.MemoryBudget;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.upstream.McpConnection;
import io.drover.mcp.upstream.NotAcceptedException;
import io.drover.mcp.upstream.ReplyLimits;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One process of a stdio server, which starts with the first message. One thread starts it and writes to it, and
 * another reads from it, so no event loop waits for a pipe.
 */
final class StdioConnection implements McpConnection {

    private static final Logger log = LoggerFactory.getLogger(StdioConnection.class);
    private static final int MAX_QUEUED_WRITES = 256;

    /** A request waits this long for a restart, and is refused at once if the backoff is longer. */
    private static final Duration MAX_RESTART_WAIT = Duration.ofSeconds(1);

    /** A process's last output and its exit status arrive at about the same time, in either order. */
    private static final Duration LAST_OUTPUT_WAIT = Duration.ofMillis(250);

    private final String name;
    private final McpServer.Stdio settings;
    private final ReplyLimits limits;
    private final RestartBackoff backoff;
    private final StdioRouter router = new StdioRouter();
    private final Scheduler writer = Schedulers.newBoundedElastic(1, MAX_QUEUED_WRITES, "mcp-stdin", 60, true);
    private final AtomicBoolean ending = new AtomicBoolean();
    private final Sinks.Empty<Void> ended = Sinks.empty();
    private final AtomicInteger answers = new AtomicInteger();
    private @Nullable ServerProcess process;

    StdioConnection(String name, McpServer.Stdio settings, ReplyLimits limits, RestartBackoff backoff) {
        this.limits = limits;
        this.name = name;
        this.settings = settings;
        this.backoff = backoff;
    }

    @Override
    public Flux<ObjectNode> request(ObjectNode request, String keyId, Map<String, String> paramHeaders) {
        return Flux.defer(() -> ending.get()
                ? Flux.error(notAccepted())
                : router.messagesFor(request).mergeWith(post(request).then(Mono.empty())));
    }

    @Override
    public Mono<Void> post(ObjectNode message) {
        // Cancelling a task interrupts its thread, so the cache lets a write that has been queued run to its end.
        return Mono.<Void>fromRunnable(() -> write(message))
                .subscribeOn(writer)
                .cache()
                .or(ended().then(Mono.error(StdioConnection::notAccepted)))
                .onErrorMap(
                        RejectedExecutionException.class,
                        error -> ending.get()
                                ? notAccepted()
                                : FailureKind.OVERLOADED.because("It is not reading its requests."));
    }

    @Override
    public Flux<ObjectNode> listen(String keyId) {
        return Flux.defer(() -> ending.get()
                ? Flux.error(notAccepted())
                : router.otherMessages().takeUntilOther(ended()));
    }

    @Override
    public boolean hasStreamPerRequest() {
        return false;
    }

    @Override
    public Mono<Void> close() {
        return Mono.defer(() -> {
            if (ending.compareAndSet(false, true)) {
                stop("Its process was stopped before it answered.");
            }
            return ended();
        });
    }

    /** Completes when the process and its descendants have been ended. */
    Mono<Void> ended() {
        return ended.asMono();
    }

    private void write(ObjectNode message) {
        try {
            running().write(message);
        } catch (IOException e) {
            // The pipe broke before the end of the line, so the server cannot have acted on the message.
            throw notAccepted();
        }
    }

    private synchronized ServerProcess running() {
        if (ending.get()) {
            throw notAccepted();
        }
        if (process == null) {
            process = start();
        }
        return process;
    }

    private ServerProcess start() {
        Duration wait = backoff.remaining();
        if (wait.compareTo(MAX_RESTART_WAIT) > 0) {
            throw FailureKind.UNREACHABLE.because(backoff.lastFailure()
                    + " It keeps failing, and can be started again in " + wait.toSeconds() + " s.");
        }
        Mono.delay(wait).block();
        try {
            ServerProcess started = new ServerProcess(settings);
            Thread reader = new Thread(() -> read(started), "mcp-stdout");
            reader.setDaemon(true);
            reader.start();
            // The output of a process that has died stays open if one of its children holds it.
            started.exitStatus().delayElement(LAST_OUTPUT_WAIT).subscribe(status -> fail(exitedWith(status)));
            return started;
        } catch (IOException | IllegalArgumentException e) {
            // The exception's message is left out, because it quotes the command or a variable.
            String reason = "Its program is not on Drover's PATH, or may not be run.";
            backoff.onFailure(reason);
            throw FailureKind.UNREACHABLE.because(reason);
        }
    }

    private void read(ServerProcess started) {
        try {
            started.read(limits.maxBytes(), line -> receive(started, line));
            fail(started.exitStatus()
                    .map(StdioConnection::exitedWith)
                    .timeout(LAST_OUTPUT_WAIT, Mono.empty())
                    .blockOptional()
                    .orElse("Its process closed its output."));
        } catch (CallFailure e) {
            fail("Its process wrote a line that is too large for max-reply-size or for Drover's heap.");
        } catch (IOException e) {
            fail("Its process's output could not be read.");
        }
    }

    /** A line that is no JSON object is skipped, because servers print banners and logs there. */
    private void receive(ServerProcess started, byte[] line) {
        try (MemoryBudget.Hold tree = limits.trees().open("mcp/" + name)) {
            limits.reserveTree(tree, ParseMemoryBudget.costOf(line)).block();
            if (JsonTrees.parseOrMissing(new String(line, UTF_8)) instanceof ObjectNode message) {
                deliver(started, message);
            }
        }
    }

    private void deliver(ServerProcess started, ObjectNode message) {
        if (message.has("result")) {
            // The first result is the handshake's, which a server that dies on every request also gives.
            if (answers.getAndIncrement() == 0) {
                started.noteDescendants();
            } else {
                backoff.onSuccess();
            }
        }
        if (!router.route(message) && JsonRpc.isRequest(message)) {
            JsonNode id = message.path("id");
            post(JsonRpc.method(message).equals("ping")
                            ? JsonRpc.result(id, Json.object())
                            : JsonRpc.error(id, JsonRpc.METHOD_NOT_FOUND, "No client is there to answer."))
                    .onErrorComplete()
                    .subscribe();
        }
    }

    private void fail(String reason) {
        if (ending.compareAndSet(false, true)) {
            log.warn("The MCP server {} failed. {}", name, reason);
            backoff.onFailure(reason);
            stop(reason);
        }
    }

    private void stop(String reason) {
        router.end(() -> FailureKind.DROPPED.because(reason));
        Schedulers.boundedElastic().schedule(() -> {
            try {
                stopProcess();
            } finally {
                writer.dispose();
                ended.tryEmitEmpty();
            }
        });
    }

    private synchronized void stopProcess() {
        if (process != null) {
            process.stop();
        }
    }

    private static String exitedWith(int status) {
        return "Its process exited with status " + status + ".";
    }

    private static NotAcceptedException notAccepted() {
        return new NotAcceptedException("Its process has ended.");
    }
}
