package io.drover.gateway.conversation;

import static org.assertj.core.api.Assertions.assertThat;

import io.drover.common.ChatMessageUtils;
import io.drover.testing.ClientResponse;
import io.drover.testing.GatewayTest;
import io.drover.testing.Sample;
import io.drover.testing.TestClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/** The base class of tests that each use one stored conversation. */
abstract class MemoryTestBase extends GatewayTest {

    final String id = UUID.randomUUID().toString();
    final String path = "/v1/memories/" + id;
    final TestClient remembering = client.header("x-drover-memory", id);

    ClientResponse say(Sample dialect, String words) {
        return turn(dialect, dialect.request("m", false).replace("Say hello", words));
    }

    ClientResponse turn(Sample dialect, String body) {
        ClientResponse answer = remembering.post(dialect.path("m", false), body);
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return answer;
    }

    ClientResponse put(String body) {
        return client.send("PUT", path, BodyPublishers.ofString(body));
    }

    ClientResponse delete() {
        return client.send("DELETE", path, BodyPublishers.noBody());
    }

    JsonNode messages() {
        return client.get(path).json().path("messages");
    }

    /** Returns the role and text of each stored message. */
    List<String> stored() {
        return lines(messages());
    }

    static List<String> lines(JsonNode messages) {
        return messages.valueStream()
                .map(message -> ChatMessageUtils.roleOf(message) + ": " + ChatMessageUtils.textOf(message))
                .toList();
    }
}
