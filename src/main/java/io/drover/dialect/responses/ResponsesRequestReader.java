package io.drover.dialect.responses;

import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.chat.OpenAiCommonJson;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.HostedToolSteps;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.MediaPartFactory;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.node.StringNode;

/** Reads a Responses request into the neutral model. */
final class ResponsesRequestReader {
    static final String TOOL_SEARCH = "tool_search";

    /**
     * These tools cannot be dropped, because the client runs them. They cannot be translated, because only OpenAI's
     * models know their parameters.
     */
    private static final Set<String> BUILT_IN_CLIENT_TOOLS =
            Set.of("apply_patch", "shell", "local_shell", "computer", "computer_use_preview");

    private static final Pattern HOSTED_STEP =
            Pattern.compile("(web_search|file_search|code_interpreter|mcp)_call|mcp_list_tools");

    /** A namespace is joined to the name of each of its tools, so the work grows with its length times their number. */
    private static final int MAX_NAMESPACE_CHARS = 256;

    /** Every Fernet token begins with this prefix. */
    private static final String CIPHERTEXT_PREFIX = "gAAAAA";

    private ResponsesRequestReader() {}

    static void read(RequestFieldReader request, ConversationBuilder builder) {
        request.rejectIfPresent("previous_response_id", "conversation", "prompt");
        if (request.flag("background")) {
            throw request.inexpressible("background");
        }
        // The gateway stores the response, not the target, and the reply says whether it has.
        request.ignore("store");
        request.ignoreIfDefault("truncation", "disabled");
        if (request.has("include")
                && request.peek("include")
                        .valueStream()
                        .allMatch(StringNode.valueOf(ResponsesCodec.INCLUDE_ENCRYPTED)::equals)) {
            request.ignore("include");
        }
        builder.addTurn(Turn.Role.SYSTEM, List.of(new Part.Text(request.text("instructions"))));
        readTools(request, "", builder);
        if (request.isText("input")) {
            builder.addTurn(Turn.Role.USER, List.of(new Part.Text(request.text("input"))));
        } else {
            request.list("input").forEach(item -> readItem(item, builder));
        }
        OpenAiCommonJson.readToolChoice(request, "tool_choice", builder);
        RequestFieldReader text = request.object("text");
        RequestFieldReader format = text.object("format");
        OpenAiCommonJson.readFormat(format, format, builder);
        builder.readParameters(text, Map.of("verbosity", TuningParameter.VERBOSITY));
        builder.readParameters(request, ResponsesCodec.TUNING_PARAMETERS);
        builder.readParameters(request, Map.of("service_tier", TuningParameter.SERVICE_TIER));
        RequestFieldReader reasoning = request.object("reasoning");
        if (reasoning.has("effort") || reasoning.has("summary")) {
            builder.setReasoning(new ReasoningOptions(
                    reasoning.effort("effort"), null, !reasoning.text("summary").isEmpty(), "reasoning"));
        }
    }

    private static void readItem(RequestFieldReader item, ConversationBuilder builder) {
        item.ignore("id", "status", "phase", "execution");
        String type = item.text("type");
        switch (type) {
            case "", "message" ->
                builder.addTurn(
                        OpenAiCommonJson.readRole(item), item.parts("content", ResponsesRequestReader::readPart));
            case "agent_message" -> {
                item.ignore("author", "recipient");
                builder.addTurn(Turn.Role.USER, item.parts("content", ResponsesRequestReader::readPart));
            }
            case "function_call" -> addToolCall(item, item.requiredText("name"), item.text("arguments"), builder);
            case "custom_tool_call" ->
                addToolCall(
                        item,
                        item.requiredText("name"),
                        ConversationBuilder.freeTextArguments(item.text("input")),
                        builder);
            case "tool_search_call" ->
                addToolCall(
                        item,
                        TOOL_SEARCH,
                        item.isText("arguments")
                                ? item.text("arguments")
                                : item.take("arguments").toString(),
                        builder);
            case "function_call_output", "custom_tool_call_output" ->
                addToolResult(item, item.parts("output", ResponsesRequestReader::readPart), builder);
            case "tool_search_output" -> {
                List<String> found = readTools(item, "", builder);
                addToolResult(
                        item,
                        List.of(new Part.Text(
                                found.isEmpty()
                                        ? "No tool was found."
                                        : "These tools can now be called: " + String.join(", ", found))),
                        builder);
            }
            case "additional_tools" -> {
                item.ignore("role");
                readTools(item, "", builder);
            }
            case SummaryCompaction.ITEM_TYPE ->
                builder.addTurn(
                        Turn.Role.USER,
                        List.of(new Part.Text(SummaryCompaction.textOf(
                                        item.text(ResponsesCodec.ENCRYPTED_CONTENT_FIELD))
                                .orElseThrow(() -> item.inexpressible(ResponsesCodec.ENCRYPTED_CONTENT_FIELD)))));
            case "reasoning" -> {
                item.ignore("summary", "content");
                builder.addTurn(
                        Turn.Role.ASSISTANT,
                        ReasoningEnvelope.unwrap(item.text(ResponsesCodec.ENCRYPTED_CONTENT_FIELD)));
            }
            default -> {
                if (!HOSTED_STEP.matcher(type).matches()) {
                    throw item.inexpressible("type");
                }
                builder.addTurn(Turn.Role.ASSISTANT, List.of(HostedToolSteps.asText(item)));
            }
        }
    }

    private static void addToolCall(
            RequestFieldReader item, String name, String arguments, ConversationBuilder builder) {
        builder.addTurn(
                Turn.Role.ASSISTANT,
                List.of(new Part.ToolCall(
                        item.text("call_id"), new Tool.Name(item.text("namespace"), name), arguments)));
    }

    private static void addToolResult(RequestFieldReader item, List<Part> content, ConversationBuilder builder) {
        item.ignore("name", "namespace");
        builder.addTurn(Turn.Role.USER, List.of(new Part.ToolResult(item.text("call_id"), content, false)));
    }

    private static List<Part> readPart(RequestFieldReader part) {
        part.rejectIfPresent("file_id");
        part.ignoreIfDefault("detail", "auto");
        return List.of(
                switch (part.requiredText("type")) {
                    case "input_text", "output_text", "text" -> new Part.Text(part.requiredTextOrEmpty("text"));
                    case ResponsesCodec.ENCRYPTED_CONTENT_FIELD -> readAgentMessage(part);
                    case "refusal" -> new Part.Text(part.text("refusal"));
                    case "input_image" -> MediaPartFactory.fromUrl(Modality.IMAGE, part.requiredText("image_url"), "");
                    case "input_file" ->
                        part.has("file_url")
                                ? MediaPartFactory.fromUrl(
                                        Modality.PDF, part.requiredText("file_url"), part.text("filename"))
                                : MediaPartFactory.fromFileData(part.requiredText("file_data"), part.text("filename"));
                    case "input_audio" -> MediaPartFactory.fromAudio(part.object("input_audio"));
                    default -> throw part.inexpressible("type");
                });
    }

    /** A message between two Codex agents is encrypted only if an OpenAI model wrote it. Otherwise it is plain text. */
    private static Part readAgentMessage(RequestFieldReader part) {
        String text = part.requiredTextOrEmpty(ResponsesCodec.ENCRYPTED_CONTENT_FIELD);
        if (text.startsWith(CIPHERTEXT_PREFIX)) {
            throw part.inexpressible(ResponsesCodec.ENCRYPTED_CONTENT_FIELD);
        }
        return new Part.Text(text);
    }

    /**
     * Adds the tools and returns their names. A deferred tool is offered from the start, because other providers cannot
     * defer tools.
     */
    private static List<String> readTools(RequestFieldReader holder, String namespace, ConversationBuilder builder) {
        List<String> names = new ArrayList<>();
        for (RequestFieldReader tool : holder.list("tools")) {
            tool.ignore("defer_loading");
            String type = ConversationBuilder.normalizeToolType(tool.requiredText("type"));
            if (type.equals("function") || type.equals("custom")) {
                Tool.Name name = new Tool.Name(namespace, tool.requiredText("name"));
                names.add(name.local());
                if (type.equals("custom")) {
                    builder.addFreeTextTool(name, tool.text("description"), tool.object("format"));
                } else {
                    builder.addFunctionTool(
                            name, tool.text("description"), tool.schema("parameters"), tool.flag("strict"));
                }
            } else if (type.equals("namespace")) {
                if (tool.text("name").length() > MAX_NAMESPACE_CHARS) {
                    throw tool.malformed("name", "may have at most " + MAX_NAMESPACE_CHARS + " characters");
                }
                List<String> group = readTools(tool, tool.requiredText("name"), builder);
                names.addAll(group);
                // No other dialect has namespaces, so the description of a namespace is sent once, as a system turn.
                if (!tool.text("description").isBlank()) {
                    builder.addTurn(
                            Turn.Role.SYSTEM,
                            List.of(new Part.Text("About the tools of %s (%s): %s"
                                    .formatted(
                                            tool.text("name"), String.join(", ", group), tool.text("description")))));
                }
            } else if (type.equals(TOOL_SEARCH) && tool.text("execution").equals("client")) {
                builder.addTool(new Tool(
                        Tool.Name.of(TOOL_SEARCH),
                        tool.text("description"),
                        JsonSchemaConverter.asParameters(tool.schema("parameters")),
                        false,
                        Tool.Kind.SEARCH));
            } else if (BUILT_IN_CLIENT_TOOLS.contains(type)) {
                throw tool.inexpressible("type");
            } else {
                builder.dropHostedTool(tool, type);
            }
        }
        return names;
    }
}
