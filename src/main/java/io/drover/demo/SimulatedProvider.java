package io.drover.demo;

import io.drover.access.KeySecretGenerator;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.Operation;
import io.drover.provider.ProviderType;
import io.drover.provider.spi.ProviderAddress;
import java.util.List;
import reactor.netty.http.server.HttpServerRequest;

/** One simulated provider, with its key, its models, and a switch that simulates an outage. */
final class SimulatedProvider {
    private final String name;
    private final ProviderType type;
    private final List<String> models;
    private final String key = KeySecretGenerator.next();
    private final SimulatedPromptCache promptCache = new SimulatedPromptCache();
    private volatile boolean up = true;

    /**
     * @param models the models that the provider lists, although it answers for any model name
     */
    SimulatedProvider(String name, ProviderType type, String... models) {
        this.name = name;
        this.type = type;
        this.models = List.of(models);
    }

    String name() {
        return name;
    }

    ProviderType type() {
        return type;
    }

    List<String> models() {
        return models;
    }

    String key() {
        return key;
    }

    /** Returns the dialect of the provider's errors and of its list of models. */
    Dialect dialect() {
        return type.adapter()
                .apiFor(ProviderAddress.of(""), models.get(0), Dialect.CHAT, Operation.GENERATE)
                .dialect();
    }

    SimulatedPromptCache promptCache() {
        return promptCache;
    }

    boolean isUp() {
        return up;
    }

    void setUp(boolean up) {
        this.up = up;
    }

    /**
     * @throws CallFailure if the provider is down, or its key is not in the header that a real
     * provider of its type reads
     */
    void checkRequest(HttpServerRequest request) {
        if (!up) {
            throw FailureKind.OVERLOADED.because("The simulated provider " + name + " is down.");
        }
        var headers = request.requestHeaders();
        boolean known = switch (dialect()) {
            case CHAT, RESPONSES, CONVERSE -> ("Bearer " + key).equals(headers.get("authorization"));
            case MESSAGES -> key.equals(headers.get("x-api-key"));
            case GEMINI -> key.equals(headers.get("x-goog-api-key"));
        };
        if (!known) {
            throw FailureKind.UNAUTHENTICATED.because("The simulated provider " + name + " does not know this key.");
        }
    }
}
