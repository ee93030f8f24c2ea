package io.drover.gateway.socket.responses;

import io.drover.common.CallFailure;
import io.drover.common.Dialect;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.translation.ErrorReply;
import io.drover.dialect.translation.Protocols;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Writes the events that only a socket has. */
final class SocketEvents {

    private SocketEvents() {}

    /** Returns the event that stands for an HTTP error, with its status, headers and {@code error} object. */
    static String error(CallFailure failure) {
        ErrorReply reply = ErrorReply.of(failure, Dialect.RESPONSES);
        ObjectNode error = JsonTrees.parseOrMissing(reply.body()).path("error") instanceof ObjectNode given
                ? given
                : Protocols.of(Dialect.RESPONSES).errorBody(failure).withObjectProperty("error");
        ObjectNode event =
                JsonTrees.objectOfType("error").put("status", reply.status()).set("error", error);
        ObjectNode headers = Json.object();
        reply.headers().forEach(headers::put);
        headers.remove("content-type");
        // OpenAI's SDK has the headers inside the error, and Codex reads them beside it.
        JsonTrees.setUnlessEmpty(error, "headers", headers);
        JsonTrees.setUnlessEmpty(event, "headers", headers);
        return event.toString();
    }

    /** Returns the events of a response that has no output. */
    static List<String> warmUp(String responseId, String model) {
        ObjectNode response = Json.object()
                .put("id", responseId)
                .put("object", "response")
                .put("created_at", Instant.now().getEpochSecond())
                .put("status", "in_progress")
                .put("model", model);
        response.putArray("output");
        String created = eventOf("response.created", 0, response);
        ObjectNode usage = response.put("status", "completed").putObject("usage");
        usage.put("input_tokens", 0).put("output_tokens", 0).put("total_tokens", 0);
        usage.putObject("input_tokens_details").put("cached_tokens", 0);
        usage.putObject("output_tokens_details").put("reasoning_tokens", 0);
        return List.of(created, eventOf("response.completed", 1, response));
    }

    /** Adds the turn's {@code stream_id}, if it has one, to an event. */
    static String inStream(String event, String streamId) {
        return streamId.isEmpty() ? event : "{\"stream_id\":" + StringNode.valueOf(streamId) + "," + event.substring(1);
    }

    private static String eventOf(String type, int sequence, ObjectNode response) {
        return JsonTrees.objectOfType(type)
                .put("sequence_number", sequence)
                .set("response", response)
                .toString();
    }
}
