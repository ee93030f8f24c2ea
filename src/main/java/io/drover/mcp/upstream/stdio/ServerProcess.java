package io.drover.mcp.upstream.stdio;

import io.drover.config.McpServer;
import io.drover.dialect.json.Json;
import io.drover.gateway.files.LineSplitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/** The running command of a stdio server, with the processes that it starts. Every method blocks. */
final class ServerProcess {

    private static final Duration EXIT_WAIT = Duration.ofSeconds(1);

    private final Process process;
    private final Set<ProcessHandle> descendants = ConcurrentHashMap.newKeySet();

    /** Standard error is discarded, because a server may print its secrets or a call's arguments there. */
    ServerProcess(McpServer.Stdio settings) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(settings.command()).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(settings.env());
        process = builder.start();
    }

    void write(ObjectNode message) throws IOException {
        OutputStream input = process.getOutputStream();
        input.write(Json.toBytes(message));
        input.write('\n');
        input.flush();
    }

    /**
     * Passes on each line until the output ends.
     *
     * @throws CallFailure if a line is too long
     */
    void read(long maxLineBytes, Consumer<byte[]> receiver) throws IOException {
        LineSplitter splitter = new LineSplitter(maxLineBytes);
        try (InputStream output = process.getInputStream()) {
            byte[] buffer = new byte[8192];
            for (int count = output.read(buffer); count >= 0; count = output.read(buffer)) {
                splitter.read(Arrays.copyOf(buffer, count)).forEach(receiver);
            }
        }
    }

    /** Returns the exit status, once there is one. This method does not block. */
    Mono<Integer> exitStatus() {
        return Mono.fromFuture(process.onExit()).map(Process::exitValue);
    }

    /** Notes the processes that the command has started, which can no longer be found once it has died. */
    void noteDescendants() {
        process.descendants().forEach(descendants::add);
    }

    /** Asks the processes to end, and kills those that do not. */
    void stop() {
        noteDescendants();
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), descendants.stream())
                .toList();
        all.forEach(ProcessHandle::destroy);
        Mono.when(all.stream().map(each -> Mono.fromFuture(each.onExit())).toList())
                .timeout(EXIT_WAIT, Mono.empty())
                .block();
        all.forEach(ProcessHandle::destroyForcibly);
        // This also closes the pipes, which would wait for a write to a process that is alive but does not read.
        process.destroyForcibly();
    }
}
