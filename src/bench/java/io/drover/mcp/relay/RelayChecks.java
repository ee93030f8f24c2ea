package io.drover.mcp.relay;

import static io.drover.fuzz.Fuzzing.require;

import io.drover.common.CallFailure;
import io.drover.config.ConfigFile;
import io.drover.config.LiveConfig;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.store.Redis;
import java.util.List;
import java.util.Set;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.core.env.AbstractEnvironment;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/** The part of the fuzz target {@code mcpreply} that puts a server's message into the era of each kind of client. */
public final class RelayChecks {
    private static final String CONFIG = "drover: {providers: [{name: p, type: openai, api-keys: [unused]}]}";
    private static final Mailbox MAILBOX = new Mailbox(new Redis(
            new LiveConfig(() -> ConfigFile.of("drover.yaml", CONFIG), new AbstractEnvironment() {}),
            new DefaultSslBundleRegistry()));

    private RelayChecks() {}

    public static void check(ObjectNode message) {
        for (Era era : Era.values()) {
            for (String method : List.of("tools/list", "tools/call", "resources/read")) {
                ObjectNode adapted = message.deepCopy();
                ResponseAdapter.adapt(requestOf(era, method, Json.object()), adapted);
                Json.toBytes(adapted);
            }
        }
        new ClientSettings("info", Set.of()).admits(message);
        ChangeFilter.forLegacyClient(
                        Set.of("file:///a"),
                        Capabilities.relayed(message.path("result").path("capabilities")))
                .admits(message);
        if (JsonRpc.isRequest(message)) {
            askModernClient(message.deepCopy());
        } else if (!message.path("result").path("inputRequests").properties().isEmpty()) {
            // A result that asks for nothing is left out, because it makes the relay wait before it polls.
            askLegacyClient(message.deepCopy());
        }
    }

    private static void askModernClient(ObjectNode question) {
        ModernClientInput input = new ModernClientInput(MAILBOX, new OpenRequests());
        ObjectNode response = JsonRpc.result(IntNode.valueOf(1), Json.object());
        ObjectNode paused = input.pauseAtRequest(
                        requestOf(Era.MODERN, "tools/call", Json.object()),
                        answer -> Mono.fromRunnable(() ->
                                require(answer.get("id").equals(question.get("id")), "The answer has another id")),
                        Flux.just(question, response))
                .blockLast();
        Json.toBytes(paused);
        ObjectNode params = Json.object().set("requestState", paused.at("/result/requestState"));
        params.putObject("inputResponses").putObject("input");
        ObjectNode last =
                input.resume(requestOf(Era.MODERN, "tools/call", params)).blockLast();
        require(response.equals(last), "The paused call did not go on");
    }

    private static void askLegacyClient(ObjectNode message) {
        new LegacyClientInput(MAILBOX)
                .runRounds(requestOf(Era.LEGACY, "tools/call", Json.object()), sent -> Flux.just(message))
                .next()
                .doOnNext(Json::toBytes)
                .onErrorComplete(error -> error instanceof CallFailure || error instanceof McpRefusal)
                .block();
    }

    /** The code that is checked here uses neither the exchange nor the key's access. */
    private static McpRequest requestOf(Era era, String method, ObjectNode params) {
        ObjectNode capabilities = Json.object();
        List.of("sampling", "elicitation").forEach(capabilities::putObject);
        return new McpRequest(
                null,
                "key",
                null,
                null,
                new McpClient(era, "client", capabilities),
                JsonRpc.request(IntNode.valueOf(1), method, params));
    }
}
