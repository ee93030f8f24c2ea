package io.drover.dialect.translation;

import io.drover.common.ChatMessageUtils;
import io.drover.common.Dialect;
import io.drover.common.FailureKind;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.Conversation;
import io.drover.conversation.Part;
import io.drover.conversation.Tool;
import io.drover.conversation.Turn;
import io.drover.dialect.codec.DroppedFields;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Joins a request in any dialect to the earlier messages of a stored conversation, which are in Chat form. The
 * request's system prompt follows the stored one, and is omitted if it only repeats the stored one.
 */
public final class ConversationContinuation {
    private static final List<String> SYSTEM_FIELDS =
            List.of("system", "instructions", "systemInstruction", "system_instruction");

    private static final Tool PLACEHOLDER_TOOL =
            new Tool(Tool.Name.of("placeholder"), "", JsonTrees.objectOfType("object"), false, Tool.Kind.FUNCTION);

    private final Dialect dialect;
    private final ObjectNode request;
    private final String turnsField;
    private final List<JsonNode> newTurns;
    private final List<JsonNode> newSystemMessages;

    /** @throws CallFailure if the request is malformed */
    public ConversationContinuation(Dialect dialect, byte[] body) {
        this.dialect = dialect;
        this.request = JsonTrees.parseRequest(body);
        this.turnsField = switch (dialect) {
            case CHAT, MESSAGES, CONVERSE -> "messages";
            case RESPONSES -> "input";
            case GEMINI -> "contents";
        };
        JsonNode given = request.path(turnsField);
        if (dialect == Dialect.RESPONSES && given.isString()) {
            given = Json.MAPPER
                    .createArrayNode()
                    .add(Json.object().put("role", "user").set("content", given));
        }
        if (!given.isArray()) {
            throw FailureKind.BAD_REQUEST.because(
                    turnsField + " must be a list of the turns to add to the stored conversation.");
        }
        List<JsonNode> turns = given.valueStream().toList();
        int leading = ChatMessageUtils.countLeadingSystemMessages(turns);
        this.newTurns = turns.subList(leading, turns.size());
        this.newSystemMessages = dialect == Dialect.CHAT
                ? turns.subList(0, leading)
                : toChatMessages(readTurns(withTurns(request, turns.subList(0, leading))));
    }

    /** Returns the request's system prompt in Chat form. */
    public List<JsonNode> systemMessages() {
        return newSystemMessages;
    }

    public byte[] bodyAfter(List<JsonNode> earlier) {
        ObjectNode history = historyRequest(earlier);
        ObjectNode whole = withTurns(request, historyAndNewTurns(history));
        if (dialect != Dialect.CHAT) {
            whole.remove(SYSTEM_FIELDS).setAll(history.retain(SYSTEM_FIELDS));
        }
        return Json.toBytes(whole);
    }

    /**
     * Returns the request's other turns in Chat form. The earlier messages are needed because a Gemini tool result is
     * identified only by the call that it answers.
     */
    public List<JsonNode> turnsAfter(List<JsonNode> earlier) {
        if (dialect == Dialect.CHAT) {
            return newTurns;
        }
        ObjectNode history = historyRequest(lastExchangeOf(earlier));
        List<Turn> all = readTurns(withTurns(history, historyAndNewTurns(history)));
        return toChatMessages(all.subList(readTurns(history).size(), all.size()));
    }

    /**
     * Returns the messages from the model's last turn onwards, because only that turn's tool calls can still be
     * answered.
     */
    private List<JsonNode> lastExchangeOf(List<JsonNode> earlier) {
        // If the new turns start with a model turn, Gemini's reader would merge it with the stored one. No earlier call
        // can be answered after it anyway.
        if (dialect != Dialect.GEMINI
                || newTurns.isEmpty()
                || ChatMessageUtils.roleOf(newTurns.get(0)).equals("model")) {
            return List.of();
        }
        List<String> roles = earlier.stream().map(ChatMessageUtils::roleOf).toList();
        int from = roles.lastIndexOf("assistant");
        while (from > 0 && roles.get(from - 1).equals("assistant")) {
            from--;
        }
        return from < 0 ? List.of() : earlier.subList(from, earlier.size());
    }

    private List<JsonNode> historyAndNewTurns(ObjectNode history) {
        return Stream.concat(history.path(turnsField).valueStream(), newTurns.stream())
                .toList();
    }

    /** Returns the system prompts and the earlier turns as a request in the caller's dialect. */
    private ObjectNode historyRequest(List<JsonNode> earlier) {
        int leading = ChatMessageUtils.countLeadingSystemMessages(earlier);
        List<JsonNode> messages = new ArrayList<>(earlier.subList(0, leading));
        List<String> earlierPrompts =
                messages.stream().map(ChatMessageUtils::textOf).toList();
        newSystemMessages.stream()
                .filter(message -> !earlierPrompts.contains(ChatMessageUtils.textOf(message)))
                .forEach(messages::add);
        messages.addAll(earlier.subList(leading, earlier.size()));
        ObjectNode chat = Json.object();
        chat.putArray("messages").addAll(messages);
        if (dialect == Dialect.CHAT) {
            return chat;
        }
        // A writer treats a system turn as the system prompt only if another turn follows. A placeholder turn is
        // therefore added here and removed after writing.
        List<Turn> turns = TurnNormalizer.normalizeBeforeLastModelTurn(
                Translation.readRequest(Dialect.CHAT, Json.toBytes(chat), new DroppedFields())
                        .turns(),
                permissiveProfile());
        // Converse's writer would join a user's placeholder to a user's turn.
        boolean wouldJoin = dialect == Dialect.CONVERSE
                && !turns.isEmpty()
                && turns.get(turns.size() - 1).role() == Turn.Role.USER;
        turns.add(new Turn(wouldJoin ? Turn.Role.ASSISTANT : Turn.Role.USER, List.of(new Part.Text("."))));
        ObjectNode history = write(dialect, turns);
        ArrayNode written = history.withArrayProperty(turnsField);
        written.remove(written.size() - 1);
        // A request may have four cache breakpoints, and the caller may have used them all.
        if (request.findValue("cache_control") != null) {
            history.findParents("cache_control").forEach(marked -> ((ObjectNode) marked).remove("cache_control"));
        }
        return history;
    }

    private ObjectNode withTurns(ObjectNode base, List<JsonNode> turns) {
        ObjectNode copy = Json.object().setAll(base);
        copy.putArray(turnsField).addAll(turns);
        return copy;
    }

    private List<Turn> readTurns(ObjectNode inDialect) {
        ObjectNode turnsAlone =
                Json.object().setAll(inDialect).retain(SYSTEM_FIELDS).set(turnsField, inDialect.get(turnsField));
        return Translation.readRequest(dialect, Json.toBytes(turnsAlone), new DroppedFields())
                .turns();
    }

    private static List<JsonNode> toChatMessages(List<Turn> turns) {
        List<Turn> plain = turns.stream()
                .map(turn -> new Turn(
                        turn.role(),
                        turn.parts().stream()
                                .filter(part -> !(part instanceof Part.Reasoning))
                                .toList()))
                .toList();
        // Responses has one item for each tool call, but Chat needs all the calls of a turn in one message.
        return write(Dialect.CHAT, TurnNormalizer.mergeAdjacent(plain, permissiveProfile()))
                .path("messages")
                .valueStream()
                .toList();
    }

    private static ObjectNode write(Dialect dialect, List<Turn> turns) {
        // Without any tool, Converse's writer would turn tool calls into text. Only the turns of the result are used.
        List<Tool> tools = dialect == Dialect.CONVERSE ? List.of(PLACEHOLDER_TOOL) : List.of();
        return Protocols.of(dialect)
                .codec()
                .writeRequest(new Conversation(turns, tools, null, null, null, Map.of()), permissiveProfile());
    }

    /** The real target's limits are applied later, as they are to any request. */
    private static TargetProfile permissiveProfile() {
        return new TargetProfile("", "", ModelCapabilities.BASELINE, null, false, false, 0, new DroppedFields());
    }
}
