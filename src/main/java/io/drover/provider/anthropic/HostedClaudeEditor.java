package io.drover.provider.anthropic;

import io.drover.common.FailureKind;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import io.drover.dialect.json.LazyJsonObject;
import io.drover.provider.spi.OutgoingRequest;
import io.drover.provider.spi.RequestEditor;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Takes out of a Messages request the features that only Anthropic's own API has.
 *
 * @param missingTools matches the types of the hosted tools that the cloud lacks
 * @param missingSources the types of source from which the cloud reads no image or document
 */
public record HostedClaudeEditor(Pattern missingTools, List<String> missingSources) implements RequestEditor {

    private static final List<String> MISSING_FIELDS =
            List.of("inference_geo", "fallbacks", "speed", "service_tier", "mcp_servers", "container");

    private static final String[] HOSTED_TOOL_NAMES = {
        "web_search", "web_fetch", "code_execution", "advisor", "mcp_toolset"
    };

    private static final String CACHE_CONTROL = "cache_control";

    @Override
    public void edit(OutgoingRequest request) {
        MISSING_FIELDS.forEach(request::drop);
        refuseMissingSources(request.body());
        dropMissingTools(request);
        for (String member : List.of("system", "tools", "messages")) {
            request.dropFrom(
                    blocksIn(request.body().getIfMentions(member, "scope"))
                            .map(block -> block.path(CACHE_CONTROL))
                            .toList(),
                    CACHE_CONTROL,
                    "scope");
        }
        moveCacheControlToLastBlock(request.body());
        renameOutputFormat(request.body());
        if (!request.capabilities().outputSchema()) {
            request.dropFrom(JsonTrees.objectsIn(request.body().getIfMentions("tools", "strict")), "tools", "strict");
            moveFormatToPrompt(request);
        }
    }

    /** Content is never dropped, so such a request is left to the next target. */
    private void refuseMissingSources(LazyJsonObject body) {
        blocksIn(body.getIfMentions("messages", missingSources.toArray(String[]::new)))
                .map(block -> Json.text(block.path("source"), "type"))
                .filter(missingSources::contains)
                .findFirst()
                .ifPresent(type -> {
                    throw FailureKind.INEXPRESSIBLE.because("its provider takes no image or document whose source is a "
                            + type + "; send it as base64");
                });
    }

    private void dropMissingTools(OutgoingRequest request) {
        LazyJsonObject body = request.body();
        if (!(body.getIfMentions("tools", HOSTED_TOOL_NAMES) instanceof ArrayNode tools) || tools.isEmpty()) {
            return;
        }
        String forced = Json.text(body.get("tool_choice"), "name");
        tools.removeIf(tool -> {
            String type = Json.text(tool, "type");
            if (!missingTools.matcher(type).lookingAt()) {
                return false;
            }
            if (!forced.isEmpty() && forced.equals(Json.text(tool, "name"))) {
                throw FailureKind.INEXPRESSIBLE.because("its provider lacks the hosted tool that tool_choice forces");
            }
            request.dropped().add("tools." + type);
            return true;
        });
        if (tools.isEmpty()) {
            body.remove("tools");
            body.remove("tool_choice");
        }
    }

    /** At Anthropic, a mark on the whole request stands for one on its last block that can be cached. */
    private static void moveCacheControlToLastBlock(LazyJsonObject body) {
        JsonNode mark = body.get(CACHE_CONTROL);
        body.remove(CACHE_CONTROL);
        if (mark.isObject()
                && body.get("messages") instanceof ArrayNode messages
                && messages.path(messages.size() - 1) instanceof ObjectNode last) {
            ArrayNode blocks = asBlocks(last.path("content"));
            last.set("content", blocks);
            JsonTrees.objectsIn(blocks).stream()
                    .filter(block -> !Json.text(block, "type").endsWith("thinking"))
                    .reduce((earlier, later) -> later)
                    .ifPresent(block -> block.putIfAbsent(CACHE_CONTROL, mark));
        }
    }

    /** The older name of the output format needs a beta, which a cloud is not sent. */
    private static void renameOutputFormat(LazyJsonObject body) {
        if (body.get("output_format") instanceof ObjectNode format) {
            body.remove("output_format");
            body.withObject("output_config").putIfAbsent("format", format);
        }
    }

    private static void moveFormatToPrompt(OutgoingRequest request) {
        LazyJsonObject body = request.body();
        if (body.get("output_config") instanceof ObjectNode config && config.hasNonNull("format")) {
            String instruction = JsonSchemaConverter.toPromptInstruction(
                    config.remove("format").get("schema"));
            body.set(
                    "system",
                    asBlocks(body.get("system"))
                            .add(JsonTrees.objectOfType("text").put("text", instruction)));
            request.dropped().add("format.strict");
            if (config.isEmpty()) {
                body.remove("output_config");
            }
        }
    }

    private static ArrayNode asBlocks(JsonNode content) {
        if (content instanceof ArrayNode blocks) {
            return blocks;
        }
        ArrayNode blocks = Json.MAPPER.createArrayNode();
        return content.asString("").isEmpty()
                ? blocks
                : blocks.add(JsonTrees.objectOfType("text").set("text", content));
    }

    /** Returns the entries of a list and the blocks of their content, at any depth, but nothing of a tool's arguments. */
    private static Stream<ObjectNode> blocksIn(JsonNode list) {
        return JsonTrees.objectsIn(list).stream()
                .flatMap(block -> Stream.concat(Stream.of(block), blocksIn(block.path("content"))));
    }
}
