package io.drover.dialect.translation;

import io.drover.conversation.Conversation;
import io.drover.conversation.Modality;
import io.drover.conversation.Part;
import io.drover.conversation.ReplyEvent;
import io.drover.conversation.Tool;
import io.drover.conversation.TuningParameter;
import io.drover.conversation.Turn;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Generates conversations and replies that all four dialects can express, with characters and numbers that break
 * parsers.
 */
final class ConversationArbitraries {
    private static final List<String> TOOL_NAMES = List.of("read", "write_file", "mcp__git__log");

    private ConversationArbitraries() {}

    static Arbitrary<Conversation> conversations() {
        return Combinators.combine(
                        texts().optional(),
                        userParts(),
                        Combinators.combine(replies(), texts(), userParts())
                                .as(Exchange::new)
                                .list()
                                .ofMaxSize(4),
                        tools(),
                        Arbitraries.of("0", "0.50", "1", "7e-1"))
                .as((system, first, exchanges, tools, temperature) -> {
                    List<Turn> turns = new ArrayList<>();
                    system.ifPresent(text -> turns.add(new Turn(Turn.Role.SYSTEM, List.of(new Part.Text(text)))));
                    turns.add(new Turn(Turn.Role.USER, first));
                    exchanges.forEach(exchange -> exchange.addTo(turns));
                    TuningParameter.Setting setting =
                            new TuningParameter.Setting("temperature", JsonTrees.parseOrMissing(temperature));
                    return new Conversation(
                            turns, tools, null, null, null, Map.of(TuningParameter.TEMPERATURE, setting));
                });
    }

    static Arbitrary<ReplyContent> replies() {
        Arbitrary<Part.ToolCall> calls = Combinators.combine(
                        Arbitraries.integers().between(0, 99), Arbitraries.of(TOOL_NAMES), arguments())
                .as((id, name, arguments) -> new Part.ToolCall("call_number_" + id, Tool.Name.of(name), arguments));
        return Combinators.combine(
                        texts().optional(0.5),
                        texts().optional(0.7),
                        calls.list().uniqueElements(Part.ToolCall::id).ofMaxSize(3),
                        Arbitraries.of(
                                ReplyEvent.StopReason.END,
                                ReplyEvent.StopReason.LENGTH,
                                ReplyEvent.StopReason.FILTERED))
                .as((reasoning, text, toolCalls, reason) ->
                        new ReplyContent(reasoning.orElse(""), text.orElse(""), toolCalls, reason))
                .filter(reply -> !reply.text().isEmpty() || !reply.calls().isEmpty());
    }

    private record Exchange(ReplyContent reply, String result, List<Part> next) {
        void addTo(List<Turn> turns) {
            List<Part> assistantParts =
                    new ArrayList<>(reply.text().isEmpty() ? List.of() : List.of(new Part.Text(reply.text())));
            List<Part> answers = new ArrayList<>();
            for (Part.ToolCall call : reply.calls()) {
                String id = call.id() + "_" + turns.size();
                assistantParts.add(new Part.ToolCall(id, call.name(), call.arguments()));
                answers.add(new Part.ToolResult(id, List.of(new Part.Text(result + id)), false));
            }
            answers.addAll(next);
            turns.add(new Turn(Turn.Role.ASSISTANT, assistantParts));
            turns.add(new Turn(Turn.Role.USER, answers));
        }
    }

    private static Arbitrary<List<Part>> userParts() {
        Arbitrary<Part> media = Arbitraries.of(
                new Part.Media(Modality.IMAGE, "image/png", "iVBORw0+/A==", "", ""),
                new Part.Media(Modality.IMAGE, "image/gif", "", "https://images.example/a.gif?size=2", ""));
        return Combinators.combine(texts(), media.list().ofMaxSize(2))
                .as((text, images) -> Stream.concat(Stream.of(new Part.Text(text)), images.stream())
                        .toList());
    }

    private static Arbitrary<List<Tool>> tools() {
        String schema = """
                {"type":"object","properties":{"z":{"type":"number","maximum":1.50},"type":{"type":"string"}},"required":["z"]}""";
        return Combinators.combine(Arbitraries.of(TOOL_NAMES), texts())
                .as((name, description) -> new Tool(
                        Tool.Name.of(name),
                        description,
                        (ObjectNode) JsonTrees.parseOrMissing(schema),
                        false,
                        Tool.Kind.FUNCTION))
                .list()
                .uniqueElements(Tool::name)
                .ofMaxSize(2);
    }

    private static Arbitrary<String> arguments() {
        Arbitrary<String> values = Arbitraries.oneOf(
                Arbitraries.of(
                        "0", "1.10", "1e3", "12345678901234567890", "false", "null", "[]", "{\"b\":[{}],\"a\":-1}"),
                texts().map(text -> StringNode.valueOf(text).toString()));
        return values.list()
                .ofMaxSize(3)
                .map(list -> IntStream.range(0, list.size())
                        .mapToObj(i -> "\"" + "zam".charAt(i) + "\":" + list.get(i))
                        .collect(Collectors.joining(",", "{", "}")));
    }

    private static Arbitrary<String> texts() {
        return Arbitraries.of("word", " ", "\n\n", "\r\n", "\"", "\\", "é語", "🐑", "data: [DONE]", "}", "\0")
                .list()
                .ofMinSize(1)
                .ofMaxSize(5)
                .map(parts -> String.join("", parts))
                .filter(text -> !text.isBlank());
    }
}
