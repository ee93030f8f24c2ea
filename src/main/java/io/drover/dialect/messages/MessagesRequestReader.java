package io.drover.dialect.messages;

import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ClaudeThinkingReader;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.HostedToolSteps;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.BooleanNode;

/** Reads a Messages request into the neutral model. */
final class MessagesRequestReader {
    /**
     * Starts a line that Claude Code adds for Anthropic. The line changes with each call, and would defeat any other
     * provider's prompt cache.
     */
    private static final String BILLING_HEADER_PREFIX = "x-anthropic-billing-header:";

    /**
     * These tools cannot be dropped, because the client runs them. They cannot be translated, because only Anthropic's
     * models know their parameters.
     */
    private static final Pattern BUILT_IN_CLIENT_TOOL =
            Pattern.compile("(bash|text_editor|computer|browser|memory|wait)_.*");

    private static final Pattern HOSTED_STEP = Pattern.compile("(server|mcp)_tool_use|.+_tool_result|search_result");

    private MessagesRequestReader() {}

    static void read(RequestFieldReader request, ConversationBuilder builder) {
        request.rejectIfPresent("container");
        MessagesCacheMarkReader marks = new MessagesCacheMarkReader(builder);
        builder.addTurn(
                Turn.Role.SYSTEM, request.parts("system", block -> marks.readOnBlock(block, readSystemBlock(block))));
        for (RequestFieldReader message : request.list("messages")) {
            Turn.Role role = message.role();
            // A later system turn may be joined into one text, which would lose its marks.
            builder.addTurn(
                    role,
                    message.parts(
                            "content",
                            block -> role == Turn.Role.SYSTEM
                                    ? marks.readForHistory(block, readBlock(block))
                                    : marks.readOnBlock(block, readBlock(block))));
        }
        marks.readOnRequest(request);
        for (RequestFieldReader tool : request.list("tools")) {
            readTool(tool, builder);
            marks.readOnTool(tool);
        }
        readToolChoice(request.object("tool_choice"), builder);
        builder.readParameters(request, MessagesCodec.TUNING_PARAMETERS);
        builder.setReasoning(readReasoning(request));
        RequestFieldReader format = request.has("output_format")
                ? request.object("output_format")
                : request.object("output_config").object("format");
        if (!format.text("type").isEmpty()) {
            builder.setFormat(new OutputFormat("", format.schema("schema"), true));
        }
    }

    static @Nullable ReasoningOptions readReasoning(RequestFieldReader request) {
        RequestFieldReader thinking = request.object("thinking");
        ReasoningEffort effort = request.object("output_config").effort("effort");
        if (thinking.text("type").isEmpty()) {
            return effort == null ? null : new ReasoningOptions(effort, null, false, "output_config.effort");
        }
        return ClaudeThinkingReader.read(thinking, effort, "thinking");
    }

    private static List<Part> readSystemBlock(RequestFieldReader block) {
        String text = block.text("text");
        if (!text.startsWith(BILLING_HEADER_PREFIX)) {
            return readBlock(block);
        }
        block.ignore("type");
        return List.of(new Part.Text(text.contains("\n") ? text.substring(text.indexOf('\n') + 1) : ""));
    }

    private static List<Part> readBlock(RequestFieldReader block) {
        String type = block.requiredText("type");
        return switch (type) {
            case "text" -> List.of(new Part.Text(block.requiredTextOrEmpty("text")));
            case "image" -> readSource(block.object("source"), Modality.IMAGE, "");
            case "document" -> {
                List<Part> parts = new ArrayList<>(List.of(new Part.Text(block.text("context"))));
                parts.addAll(readSource(block.object("source"), Modality.PDF, block.text("title")));
                yield parts;
            }
            case "thinking", "redacted_thinking" -> {
                block.ignore("thinking", "data");
                yield ReasoningEnvelope.unwrap(block.text("signature"));
            }
            case "tool_use" -> {
                block.ignore("caller");
                yield List.of(new Part.ToolCall(
                        block.requiredText("id"),
                        Tool.Name.of(block.requiredText("name")),
                        block.object("input").takeAll().toString()));
            }
            case "tool_result" ->
                List.of(new Part.ToolResult(
                        block.requiredText("tool_use_id"),
                        block.parts("content", MessagesRequestReader::readResultBlock),
                        block.flag("is_error") || block.text("status").equals("failed")));
            case "tool_reference" -> describeToolChange(block.requiredText("tool_name"), true);
            case "tool_addition" -> readToolChange(block.object("tool"), true);
            case "tool_removal" -> readToolChange(block.object("tool"), false);
            // These blocks are Anthropic's own records, which Anthropic does not show to a model either.
            case "fallback", "mcp_tool_listing" -> {
                block.takeAll();
                yield List.of();
            }
            default -> {
                if (!HOSTED_STEP.matcher(type).matches()) {
                    throw block.inexpressible("type");
                }
                yield List.of(HostedToolSteps.asText(block));
            }
        };
    }

    /** Every declared tool is offered from the start, so a change is described to the model in text. */
    private static List<Part> readToolChange(RequestFieldReader tool, boolean callable) {
        if (!tool.requiredText("type").equals("tool_reference")) {
            throw tool.inexpressible("type");
        }
        return describeToolChange(tool.requiredText("name"), callable);
    }

    private static List<Part> describeToolChange(String name, boolean callable) {
        return List.of(new Part.Text("The tool " + name + (callable ? " can now" : " can no longer") + " be called."));
    }

    private static List<Part> readResultBlock(RequestFieldReader block) {
        List<Part> parts = readBlock(block);
        if (!parts.stream().allMatch(part -> part instanceof Part.Text || part instanceof Part.Media)) {
            throw block.malformed("type", "cannot be inside a tool result");
        }
        return parts;
    }

    private static List<Part> readSource(RequestFieldReader source, Modality modality, String title) {
        return switch (source.requiredText("type")) {
            case "base64" ->
                List.of(MediaPartFactory.fromBase64(
                        source.requiredText("media_type"), source.requiredText("data"), title));
            case "url" -> List.of(MediaPartFactory.fromUrl(modality, source.requiredText("url"), title));
            case "text" -> {
                source.ignore("media_type");
                yield List.of(new Part.Text(title), new Part.Text(source.text("data")));
            }
            case "content" -> source.parts("content", MessagesRequestReader::readResultBlock);
            default -> throw source.inexpressible("type");
        };
    }

    /** A deferred tool is offered from the start, because other providers cannot defer tools. */
    private static void readTool(RequestFieldReader tool, ConversationBuilder builder) {
        String type = ConversationBuilder.normalizeToolType(tool.text("type"));
        if (type.isEmpty() || type.equals("custom") || tool.has("input_schema")) {
            tool.ignore("defer_loading");
            builder.addFunctionTool(
                    Tool.Name.of(tool.requiredText("name")),
                    tool.text("description"),
                    tool.schema("input_schema"),
                    tool.flag("strict"));
        } else if (BUILT_IN_CLIENT_TOOL.matcher(type).matches()) {
            throw tool.inexpressible("type");
        } else {
            builder.dropHostedTool(tool, type);
        }
    }

    private static void readToolChoice(RequestFieldReader choice, ConversationBuilder builder) {
        switch (choice.text("type")) {
            case "" -> {}
            case "auto" -> builder.setToolChoice(Tool.Mode.AUTO, List.of(), "tool_choice");
            case "none" -> builder.setToolChoice(Tool.Mode.NONE, List.of(), "tool_choice");
            case "any" -> builder.setToolChoice(Tool.Mode.REQUIRED, List.of(), "tool_choice");
            case "tool" ->
                builder.setToolChoice(Tool.Mode.REQUIRED, List.of(choice.requiredText("name")), "tool_choice");
            default -> throw choice.inexpressible("type");
        }
        if (choice.flag("disable_parallel_tool_use")) {
            builder.setParameter(
                    TuningParameter.PARALLEL_CALLS, choice.pathOf("disable_parallel_tool_use"), BooleanNode.FALSE);
        }
    }
}
