package io.drover.dialect.responses;

import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.chat.OpenAiCommonJson;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.JsonSchemaConverter;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.node.StringNode;

final class ResponsesRequestReader {
    static final String SEARCH = "tool_search";

    /** The client runs these, so they cannot be dropped; and only OpenAI's models know their parameters. */
    private static final Set<String> BUILT_IN_CLIENT_TOOLS =
            Set.of("apply_patch", "shell", "local_shell", "computer", "computer_use_preview");

    private static final Pattern HOSTED_STEP =
            Pattern.compile("(web_search|file_search|code_interpreter|mcp)_call|mcp_list_tools");

    /** How a Fernet token begins. */
    private static final String CIPHERTEXT = "gAAAAA";

    private ResponsesRequestReader() {}

    static void read(RequestFieldReader request, ConversationBuilder into) {
        request.refuse("previous_response_id", "conversation", "prompt");
        if (request.flag("background")) {
            throw request.inexpressible("background");
        }
        request.ignoreIf("store", "false");
        request.ignoreIf("truncation", "disabled");
        if (request.has("include")
                && request.peek("include")
                        .valueStream()
                        .allMatch(StringNode.valueOf(ResponsesCodec.INCLUDE_ENCRYPTED)::equals)) {
            request.ignore("include");
        }
        into.turn(Turn.Role.SYSTEM, List.of(new Part.Text(request.text("instructions"))));
        tools(request, "", into);
        if (request.isText("input")) {
            into.turn(Turn.Role.USER, List.of(new Part.Text(request.text("input"))));
        } else {
            request.list("input").forEach(item -> item(item, into));
        }
        OpenAiCommonJson.readChoice(request, "tool_choice", into);
        RequestFieldReader text = request.object("text");
        RequestFieldReader format = text.object("format");
        OpenAiCommonJson.readFormat(format, format, into);
        into.knobs(text, Map.of("verbosity", TuningParameter.VERBOSITY));
        into.knobs(request, ResponsesCodec.KNOBS);
        RequestFieldReader reasoning = request.object("reasoning");
        if (reasoning.has("effort") || reasoning.has("summary")) {
            into.reasoning(new ReasoningOptions(
                    reasoning.effort("effort"), null, !reasoning.text("summary").isEmpty(), "reasoning"));
        }
    }

    private static void item(RequestFieldReader item, ConversationBuilder into) {
        item.ignore("id", "status", "phase", "execution");
        String type = item.text("type");
        switch (type) {
            case "", "message" ->
                into.turn(OpenAiCommonJson.role(item), item.parts("content", ResponsesRequestReader::part));
            case "agent_message" -> {
                item.ignore("author", "recipient");
                into.turn(Turn.Role.USER, item.parts("content", ResponsesRequestReader::part));
            }
            case "function_call" -> call(item, item.required("name"), item.text("arguments"), into);
            case "custom_tool_call" ->
                call(item, item.required("name"), ConversationBuilder.freeTextArguments(item.text("input")), into);
            case "tool_search_call" ->
                call(
                        item,
                        SEARCH,
                        item.isText("arguments")
                                ? item.text("arguments")
                                : item.take("arguments").toString(),
                        into);
            case "function_call_output", "custom_tool_call_output" ->
                result(item, item.parts("output", ResponsesRequestReader::part), into);
            case "tool_search_output" -> {
                List<String> found = tools(item, "", into);
                result(
                        item,
                        List.of(new Part.Text(
                                found.isEmpty()
                                        ? "No tool was found."
                                        : "These tools can now be called: " + String.join(", ", found))),
                        into);
            }
            case "additional_tools" -> {
                item.ignore("role");
                tools(item, "", into);
            }
            case "reasoning" -> {
                item.ignore("summary", "content");
                into.turn(Turn.Role.ASSISTANT, ReasoningEnvelope.unwrap(item.text(ResponsesCodec.ENCRYPTED)));
            }
            default -> {
                if (!HOSTED_STEP.matcher(type).matches()) {
                    throw item.inexpressible("type");
                }
                into.turn(Turn.Role.ASSISTANT, List.of(MediaParts.hostedStep(item)));
            }
        }
    }

    private static void call(RequestFieldReader item, String name, String arguments, ConversationBuilder into) {
        into.turn(
                Turn.Role.ASSISTANT,
                List.of(new Part.ToolCall(
                        item.text("call_id"), new Tool.Name(item.text("namespace"), name), arguments)));
    }

    private static void result(RequestFieldReader item, List<Part> content, ConversationBuilder into) {
        item.ignore("name", "namespace");
        into.turn(Turn.Role.USER, List.of(new Part.ToolResult(item.text("call_id"), content, false)));
    }

    private static List<Part> part(RequestFieldReader part) {
        part.refuse("file_id");
        part.ignoreIf("detail", "auto");
        return List.of(
                switch (part.required("type")) {
                    case "input_text", "output_text", "text" -> new Part.Text(part.present("text"));
                    case ResponsesCodec.ENCRYPTED -> agentsText(part);
                    case "refusal" -> new Part.Text(part.text("refusal"));
                    case "input_image" -> MediaParts.atUrl(Modality.IMAGE, part.required("image_url"), "");
                    case "input_file" ->
                        part.has("file_url")
                                ? MediaParts.atUrl(Modality.PDF, part.required("file_url"), part.text("filename"))
                                : MediaParts.file(part.required("file_data"), part.text("filename"));
                    case "input_audio" -> MediaParts.audio(part.object("input_audio"));
                    default -> throw part.inexpressible("type");
                });
    }

    /** What one of Codex's agents tells another is encrypted only if an OpenAI model wrote it. */
    private static Part agentsText(RequestFieldReader part) {
        String text = part.present(ResponsesCodec.ENCRYPTED);
        if (text.startsWith(CIPHERTEXT)) {
            throw part.inexpressible(ResponsesCodec.ENCRYPTED);
        }
        return new Part.Text(text);
    }

    /** Returns the names of those that it added. A deferred tool is offered at once: other providers have no such thing. */
    private static List<String> tools(RequestFieldReader holder, String namespace, ConversationBuilder into) {
        List<String> names = new ArrayList<>();
        for (RequestFieldReader tool : holder.list("tools")) {
            tool.ignore("defer_loading");
            String type = ConversationBuilder.toolType(tool.required("type"));
            if (type.equals("function") || type.equals("custom")) {
                Tool.Name name = new Tool.Name(namespace, tool.required("name"));
                names.add(name.local());
                if (type.equals("custom")) {
                    into.freeText(name, tool.text("description"), tool.object("format"));
                } else {
                    into.function(name, tool.text("description"), tool.schema("parameters"), tool.flag("strict"));
                }
            } else if (type.equals("namespace")) {
                List<String> group = tools(tool, tool.required("name"), into);
                names.addAll(group);
                // No other dialect has groups, so what is said of one is said once, as a system turn.
                if (!tool.text("description").isBlank()) {
                    into.turn(
                            Turn.Role.SYSTEM,
                            List.of(new Part.Text("About the tools of %s (%s): %s"
                                    .formatted(
                                            tool.text("name"), String.join(", ", group), tool.text("description")))));
                }
            } else if (type.equals(SEARCH) && tool.text("execution").equals("client")) {
                into.tool(new Tool(
                        Tool.Name.of(SEARCH),
                        tool.text("description"),
                        JsonSchemaConverter.asParameters(tool.schema("parameters")),
                        false,
                        Tool.Kind.SEARCH));
            } else if (BUILT_IN_CLIENT_TOOLS.contains(type)) {
                throw tool.inexpressible("type");
            } else {
                into.hostedTool(tool, type);
            }
        }
        return names;
    }
}
