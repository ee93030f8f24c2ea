package io.drover.dialect.converse;

import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.CacheMarks;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.RequestFieldReader;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a Converse request into the neutral model. */
final class ConverseRequestReader {
    private static final String CACHE_POINT = "cachePoint";

    private final ConversationBuilder builder;

    ConverseRequestReader(ConversationBuilder builder) {
        this.builder = builder;
    }

    void read(RequestFieldReader request) {
        // A guardrail is the caller's safeguard, and the variables of a stored prompt are content.
        for (String name : List.of("guardrailConfig", "promptVariables")) {
            if (request.peek(name).isEmpty()) {
                request.ignore(name);
            } else {
                request.rejectIfPresent(name);
            }
        }
        builder.addTurn(Turn.Role.SYSTEM, readBlocks(request.list("system"), true));
        for (RequestFieldReader message : request.list("messages")) {
            Turn.Role role = message.role();
            // A later system turn may be joined into one text, which would lose its marks.
            builder.addTurn(role, readBlocks(message.list("content"), role != Turn.Role.SYSTEM));
        }
        readTools(request.object("toolConfig"));
        readFormat(request.object("outputConfig").object("textFormat"));
        ConverseSettingsReader.read(request, builder);
    }

    /** A cache point marks the part before it, or else the end of the history. */
    private List<Part> readBlocks(List<RequestFieldReader> blocks, boolean canHoldMarks) {
        List<Part> parts = new ArrayList<>(2);
        for (RequestFieldReader block : blocks) {
            if (!block.has(CACHE_POINT)) {
                parts.addAll(ConverseBlockReader.read(block));
            } else if (builder.wantsCacheMarks()) {
                JsonNode mark = readMark(block);
                if (!canHoldMarks || !CacheMarks.markLast(parts, mark)) {
                    builder.setParameter(TuningParameter.HISTORY_CACHE_MARK, block.pathOf(CACHE_POINT), mark);
                }
            }
        }
        return parts;
    }

    private static JsonNode readMark(RequestFieldReader block) {
        RequestFieldReader point = block.object(CACHE_POINT);
        point.ignore("type");
        ObjectNode mark = JsonTrees.objectOfType("ephemeral");
        JsonTrees.putUnlessEmpty(mark, "ttl", point.text("ttl"));
        return mark;
    }

    void readTools(RequestFieldReader config) {
        for (RequestFieldReader tool : config.list("tools")) {
            if (tool.has("toolSpec")) {
                RequestFieldReader spec = tool.object("toolSpec");
                builder.addFunctionTool(
                        Tool.Name.of(spec.requiredText("name")),
                        spec.text("description"),
                        spec.object("inputSchema").schema("json"),
                        spec.flag("strict"));
            } else if (tool.has("systemTool")) {
                builder.dropHostedTool(tool, tool.object("systemTool").text("name"));
            } else if (!tool.has(CACHE_POINT)) {
                tool.rejectUnread();
            } else if (builder.wantsCacheMarks()) {
                builder.setParameter(TuningParameter.TOOLS_CACHE_MARK, tool.pathOf(CACHE_POINT), readMark(tool));
            }
        }
        RequestFieldReader choice = config.object("toolChoice");
        String field = config.pathOf("toolChoice");
        if (choice.has("tool")) {
            builder.setToolChoice(
                    Tool.Mode.REQUIRED, List.of(choice.object("tool").requiredText("name")), field);
        } else if (choice.has("any") || choice.has("auto")) {
            builder.setToolChoice(choice.has("any") ? Tool.Mode.REQUIRED : Tool.Mode.AUTO, List.of(), field);
        }
        choice.ignore("any", "auto");
        choice.rejectUnread();
    }

    private void readFormat(RequestFieldReader format) {
        if (!format.has("type") && !format.has("structure")) {
            return;
        }
        format.ignore("type");
        RequestFieldReader given = format.object("structure").object("jsonSchema");
        if (!(JsonTrees.parseOrMissing(given.requiredText("schema")) instanceof ObjectNode schema)) {
            throw given.malformed("schema", "must be a JSON object in a string");
        }
        builder.setFormat(new OutputFormat(given.text("name"), schema, true));
    }
}
