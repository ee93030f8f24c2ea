package io.drover.gateway.failover;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.ReceivedRequest;
import io.drover.testing.Sample;
import io.drover.testing.Script;
import io.drover.testing.ScriptedProvider;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The base class of the failover tests. It has three providers of one type: {@code a} and {@code b} with one key each,
 * and {@code pool} with two.
 */
abstract class FailoverTestBase extends GatewayTest {

    static final String M_THEN_F =
            "{name: m, deployments: [{provider: a}], fallbacks: [f]}, {name: f, deployments: [{provider: b}]}";
    static final String M_ALONE = "{name: m, deployments: [{provider: a}]}";
    static final String M_POOLED = "{name: m, deployments: [{provider: pool}]}";

    final ScriptedProvider a = provider("a");
    final ScriptedProvider b = provider("b");
    final ScriptedProvider pool = provider("pool");

    /** A provider key's cooldown survives a reload, so each test has keys of its own. */
    final String secret = UUID.randomUUID().toString();

    final void configureModels(String models, String resilience) {
        configureModels(Sample.CHAT, models, resilience);
    }

    final void configureModels(Sample dialect, String models, String resilience) {
        configure("""
                providers:
                  - {name: a, type: TYPE, base-url: <a>, api-keys: [SECRET-a]}
                  - {name: b, type: TYPE, base-url: <b>, api-keys: [SECRET-b]}
                  - {name: pool, type: TYPE, base-url: <pool>, api-keys: [SECRET-1, SECRET-2]}
                models: [%s]
                resilience: {%s}
                """.formatted(models, resilience)
                .replace("TYPE", dialect.providerType())
                .replace("SECRET", secret));
    }

    static Script error(int status, String code) {
        return Script.status(status, "{\"error\":{\"message\":\"It went wrong.\",\"code\":\"" + code + "\"}}");
    }

    /** Returns the last character of the provider key that a request carried. */
    static String keyOf(ReceivedRequest request) {
        String header = requireNonNull(request.header("authorization"));
        return header.substring(header.length() - 1);
    }

    /** Makes a call that must succeed, and names the provider that answered. */
    final String answeringProvider() {
        ClientResponse answer = client.chat("m");
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return requireNonNull(answer.header("x-drover-provider"));
    }

    final List<String> answeringProviders(int calls) {
        return Stream.generate(this::answeringProvider).limit(calls).toList();
    }

    /** Returns one value from a deployment's entry in {@code /admin/deployments}. */
    final String deploymentField(String deployment, String pointer) {
        return admin.get("/admin/deployments")
                .json()
                .path("data")
                .valueStream()
                .filter(entry -> entry.path("id").asString().equals(deployment))
                .findFirst()
                .orElseThrow()
                .at(pointer)
                .asString("");
    }

    final void awaitDeploymentField(String deployment, String pointer, String value) {
        await().untilAsserted(() ->
                assertThat(deploymentField(deployment, pointer)).as(pointer).isEqualTo(value));
    }
}
