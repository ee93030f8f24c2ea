package io.drover.api.mcp;

import io.drover.api.JsonBodyReader;
import io.drover.dialect.json.Json;
import io.drover.mcp.protocol.Era;
import io.drover.mcp.protocol.JsonRpc;
import io.drover.mcp.protocol.McpHeaders;
import io.drover.mcp.protocol.McpMeta;
import io.drover.mcp.relay.HeaderChecks;
import io.drover.mcp.relay.McpClient;
import io.drover.mcp.relay.McpRefusal;
import java.util.List;
import org.springframework.http.HttpHeaders;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Parses the body of a POST, checks that it is one well-formed message, and finds its client's era. */
final class McpMessageReader {

    private static final List<String> ENVELOPE_MEMBERS = List.of("jsonrpc", "id", "method", "params");
    private static final List<String> DECIDING_PARAMS = List.of("name", "arguments", "inputResponses", "task", "_meta");

    private McpMessageReader() {}

    /** @throws McpRefusal unless the bytes are one JSON object */
    static ObjectNode parse(byte[] body) {
        JsonNode parsed;
        try {
            parsed = JsonBodyReader.STRICT_READER.readTree(body);
        } catch (JacksonException e) {
            throw new McpRefusal(JsonRpc.PARSE_ERROR, "The body is not valid JSON: " + Json.describeError(e));
        } catch (NumberFormatException e) {
            throw new McpRefusal(JsonRpc.PARSE_ERROR, "The body holds a number that is out of range.");
        }
        if (parsed.isMissingNode()) {
            throw new McpRefusal(JsonRpc.PARSE_ERROR, "The body is empty.");
        }
        if (parsed instanceof ObjectNode message) {
            return message;
        }
        throw invalid(
                parsed.isArray()
                        ? "Batches are not served. Send one message in each POST."
                        : "A message must be a JSON object.");
    }

    /** Returns the id that a reply to the message has, which is the missing node if it has no valid one. */
    static JsonNode idOf(JsonNode message) {
        JsonNode id = message.path("id");
        return id.isString() || id.isNumber() ? id : MissingNode.getInstance();
    }

    /** @throws McpRefusal if the message is malformed, or its headers do not fit it */
    static McpClient clientOf(ObjectNode message, HttpHeaders headers) {
        checkEnvelope(message);
        String version = headers.getFirst(McpHeaders.PROTOCOL_VERSION);
        boolean modernHeader = version != null && Era.MODERN.versions().contains(version);
        if (Era.of(message) == Era.MODERN || modernHeader) {
            if (JsonRpc.isRequest(message)) {
                checkModern(message, headers);
            }
            return McpClient.modern(message);
        }
        if (JsonRpc.method(message).equals("initialize")) {
            return McpClient.initializing(message);
        }
        if (version != null && !Era.LEGACY.versions().contains(version)) {
            throw unsupported(version);
        }
        return McpClient.ofSession(headers.getFirst(McpHeaders.SESSION_ID));
    }

    private static void checkEnvelope(ObjectNode message) {
        if (!message.path("jsonrpc").equals(StringNode.valueOf("2.0"))) {
            throw invalid("jsonrpc must be \"2.0\".");
        }
        checkSpelling(message, ENVELOPE_MEMBERS);
        if (JsonRpc.isResponse(message)) {
            if (!message.has("id") || (message.has("result") && message.has("error"))) {
                throw invalid("A response needs an id, and either result or error.");
            }
            return;
        }
        if (!message.path("method").isString() || JsonRpc.method(message).isEmpty()) {
            throw invalid("method must be a string.");
        }
        if (message.has("id") && idOf(message).isMissingNode()) {
            throw invalid("id must be a string or a number.");
        }
        if (message.has("result") || message.has("error")) {
            throw invalid("A request has neither result nor error.");
        }
        if (message.has("params") && !message.get("params").isObject()) {
            throw invalid("params must be an object.");
        }
        if (!McpMeta.of(message).isObject() && !McpMeta.of(message).isMissingNode()) {
            throw new McpRefusal(JsonRpc.INVALID_PARAMS, "_meta must be an object.");
        }
        checkSpelling(message.path("params"), DECIDING_PARAMS);
    }

    /** Some servers read names in any letter case, and would act on a member that Drover has not checked. */
    private static void checkSpelling(JsonNode object, List<String> known) {
        for (String name : object.propertyNames()) {
            if (!known.contains(name) && known.stream().anyMatch(name::equalsIgnoreCase)) {
                throw invalid("The member " + name + " is in the wrong letter case.");
            }
        }
    }

    private static void checkModern(ObjectNode request, HttpHeaders headers) {
        JsonNode meta = McpMeta.of(request);
        if (!meta.path(McpMeta.PROTOCOL_VERSION).isString()
                || !meta.path(McpMeta.CLIENT_CAPABILITIES).isObject()) {
            throw new McpRefusal(
                    JsonRpc.INVALID_PARAMS,
                    "_meta must have " + McpMeta.PROTOCOL_VERSION + " and " + McpMeta.CLIENT_CAPABILITIES + ".");
        }
        String version = Json.text(meta, McpMeta.PROTOCOL_VERSION);
        HeaderChecks.require(headers, McpHeaders.PROTOCOL_VERSION, version);
        if (!Era.MODERN.versions().contains(version)) {
            throw unsupported(version);
        }
        HeaderChecks.require(headers, McpHeaders.METHOD, JsonRpc.method(request));
        McpHeaders.nameOf(request)
                .filter(name -> !name.isEmpty())
                .ifPresent(name -> HeaderChecks.require(headers, McpHeaders.NAME, name));
    }

    private static McpRefusal unsupported(String version) {
        ObjectNode data = Json.object().put("requested", version);
        Era.MODERN.versions().forEach(data.putArray("supported")::add);
        return new McpRefusal(JsonRpc.UNSUPPORTED_VERSION, "Drover does not speak this version of MCP.", data);
    }

    private static McpRefusal invalid(String message) {
        return new McpRefusal(JsonRpc.INVALID_REQUEST, message);
    }
}
