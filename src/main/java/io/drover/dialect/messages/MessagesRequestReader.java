package io.drover.dialect.messages;

import static java.util.Objects.requireNonNullElse;

import io.drover.conversation.Modality;
import io.drover.conversation.OutputFormat;
import io.drover.conversation.Part;
import io.drover.conversation.ReasoningEffort;
import io.drover.conversation.ReasoningOptions;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.ConversationBuilder;
import io.drover.dialect.codec.MediaParts;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.codec.RequestFieldReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.BooleanNode;

final class MessagesRequestReader {
    /** Claude Code's note to Anthropic. It changes from call to call, and would spoil every other provider's cache. */
    private static final String BILLING_NOTE = "x-anthropic-billing-header:";

    /** The client runs these, so they cannot be dropped; and only Anthropic's models know their parameters. */
    private static final Pattern BUILT_IN_CLIENT_TOOL =
            Pattern.compile("(bash|text_editor|computer|browser|memory|wait)_.*");

    private static final Pattern HOSTED_STEP = Pattern.compile("(server|mcp)_tool_use|.+_tool_result|search_result");

    private MessagesRequestReader() {}

    static void read(RequestFieldReader request, ConversationBuilder into) {
        request.refuse("container");
        into.turn(
                Turn.Role.SYSTEM,
                request.parts(
                        "system",
                        block -> block.text("text").startsWith(BILLING_NOTE) ? withoutNote(block) : block(block)));
        for (RequestFieldReader message : request.list("messages")) {
            Turn.Role role = switch (message.required("role")) {
                case "system" -> Turn.Role.SYSTEM;
                case "user" -> Turn.Role.USER;
                case "assistant" -> Turn.Role.ASSISTANT;
                default -> throw message.inexpressible("role");
            };
            into.turn(role, message.parts("content", MessagesRequestReader::block));
        }
        request.list("tools").forEach(tool -> tool(tool, into));
        choice(request.object("tool_choice"), into);
        into.knobs(request, MessagesCodec.KNOBS);
        into.reasoning(reasoning(request));
        RequestFieldReader format = request.has("output_format")
                ? request.object("output_format")
                : request.object("output_config").object("format");
        if (!format.text("type").isEmpty()) {
            into.format(new OutputFormat("", format.schema("schema"), true));
        }
    }

    static @Nullable ReasoningOptions reasoning(RequestFieldReader request) {
        RequestFieldReader thinking = request.object("thinking");
        ReasoningEffort effort = request.object("output_config").effort("effort");
        boolean shown = !thinking.text("display").equals("omitted");
        return switch (thinking.text("type")) {
            case "" -> effort == null ? null : new ReasoningOptions(effort, null, false, "output_config.effort");
            case "disabled" -> new ReasoningOptions(ReasoningEffort.NONE, null, false, "thinking");
            case "enabled" -> {
                long budget = Math.max(1, thinking.count("budget_tokens", ReasoningEffort.MEDIUM.budget()));
                yield new ReasoningOptions(
                        requireNonNullElse(effort, ReasoningEffort.ofBudget(budget)), budget, shown, "thinking");
            }
            default -> new ReasoningOptions(effort, null, shown, "thinking");
        };
    }

    private static List<Part> withoutNote(RequestFieldReader block) {
        block.ignore("type");
        String text = block.text("text");
        return List.of(new Part.Text(text.contains("\n") ? text.substring(text.indexOf('\n') + 1) : ""));
    }

    private static List<Part> block(RequestFieldReader block) {
        String type = block.required("type");
        return switch (type) {
            case "text" -> List.of(new Part.Text(block.present("text")));
            case "image" -> source(block.object("source"), Modality.IMAGE, "");
            case "document" -> {
                List<Part> parts = new ArrayList<>(List.of(new Part.Text(block.text("context"))));
                parts.addAll(source(block.object("source"), Modality.PDF, block.text("title")));
                yield parts;
            }
            case "thinking", "redacted_thinking" -> {
                block.ignore("thinking", "data");
                yield ReasoningEnvelope.unwrap(block.text("signature"));
            }
            case "tool_use" -> {
                block.ignore("caller");
                yield List.of(new Part.ToolCall(
                        block.required("id"),
                        Tool.Name.of(block.required("name")),
                        block.object("input").takeAll().toString()));
            }
            case "tool_result" ->
                List.of(new Part.ToolResult(
                        block.required("tool_use_id"),
                        block.parts("content", MessagesRequestReader::resultBlock),
                        block.flag("is_error") || block.text("status").equals("failed")));
            case "tool_reference" -> toolNote(block.required("tool_name"), true);
            case "tool_addition" -> toolChange(block.object("tool"), true);
            case "tool_removal" -> toolChange(block.object("tool"), false);
            // Anthropic's own bookkeeping, which it shows to no model either.
            case "fallback", "mcp_tool_listing" -> {
                block.takeAll();
                yield List.of();
            }
            default -> {
                if (!HOSTED_STEP.matcher(type).matches()) {
                    throw block.inexpressible("type");
                }
                yield List.of(MediaParts.hostedStep(block));
            }
        };
    }

    /** Every declared tool is offered from the start, so the model is told of the change in words. */
    private static List<Part> toolChange(RequestFieldReader tool, boolean callable) {
        if (!tool.required("type").equals("tool_reference")) {
            throw tool.inexpressible("type");
        }
        return toolNote(tool.required("name"), callable);
    }

    private static List<Part> toolNote(String name, boolean callable) {
        return List.of(new Part.Text("The tool " + name + (callable ? " can now" : " can no longer") + " be called."));
    }

    private static List<Part> resultBlock(RequestFieldReader block) {
        List<Part> parts = block(block);
        if (!parts.stream().allMatch(part -> part instanceof Part.Text || part instanceof Part.Media)) {
            throw block.malformed("type", "cannot be inside a tool result");
        }
        return parts;
    }

    private static List<Part> source(RequestFieldReader source, Modality modality, String title) {
        return switch (source.required("type")) {
            case "base64" -> List.of(MediaParts.inline(source.required("media_type"), source.required("data"), title));
            case "url" -> List.of(MediaParts.atUrl(modality, source.required("url"), title));
            case "text" -> {
                source.ignore("media_type");
                yield List.of(new Part.Text(title), new Part.Text(source.text("data")));
            }
            case "content" -> source.parts("content", MessagesRequestReader::resultBlock);
            default -> throw source.inexpressible("type");
        };
    }

    /** A deferred tool is offered at once: other providers have no such thing. */
    private static void tool(RequestFieldReader tool, ConversationBuilder into) {
        String type = ConversationBuilder.toolType(tool.text("type"));
        if (type.isEmpty() || type.equals("custom") || tool.has("input_schema")) {
            tool.ignore("defer_loading");
            into.function(
                    Tool.Name.of(tool.required("name")),
                    tool.text("description"),
                    tool.schema("input_schema"),
                    tool.flag("strict"));
        } else if (BUILT_IN_CLIENT_TOOL.matcher(type).matches()) {
            throw tool.inexpressible("type");
        } else {
            into.hostedTool(tool, type);
        }
    }

    private static void choice(RequestFieldReader choice, ConversationBuilder into) {
        switch (choice.text("type")) {
            case "" -> {}
            case "auto" -> into.choose(Tool.Mode.AUTO, List.of(), "tool_choice");
            case "none" -> into.choose(Tool.Mode.NONE, List.of(), "tool_choice");
            case "any" -> into.choose(Tool.Mode.REQUIRED, List.of(), "tool_choice");
            case "tool" -> into.choose(Tool.Mode.REQUIRED, List.of(choice.required("name")), "tool_choice");
            default -> throw choice.inexpressible("type");
        }
        if (choice.flag("disable_parallel_tool_use")) {
            into.knob(TuningParameter.PARALLEL_CALLS, choice.pathOf("disable_parallel_tool_use"), BooleanNode.FALSE);
        }
    }
}
