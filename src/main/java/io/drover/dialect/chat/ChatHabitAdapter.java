package io.drover.dialect.chat;

import io.drover.common.ChatHabit;
import io.drover.common.ModelCapabilities;
import io.drover.conversation.ReasoningEffort;
import io.drover.dialect.codec.TargetProfile;
import io.drover.dialect.codec.ToolCallIds;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonTrees;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Edits a Chat request, translated or not, to suit the {@link ChatHabit habits} of its target. */
final class ChatHabitAdapter {
    private final ObjectNode request;
    private final TargetProfile profile;
    private final List<ObjectNode> messages;

    ChatHabitAdapter(ObjectNode request, TargetProfile profile) {
        this.request = request;
        this.profile = profile;
        this.messages = JsonTrees.objectsIn(request.path("messages"));
    }

    void adapt() {
        adaptReasoningSwitch();
        profile.capabilities().chatHabits().refusedFields().stream()
                .sorted()
                .forEach(field -> profile.drop(request, field));
        if (!profile.has(ChatHabit.OPENAI_FIELDS)) {
            profile.drop(request, "store");
            JsonTrees.rename(request, "max_completion_tokens", "max_tokens");
            messagesOf("developer").forEach(message -> message.put("role", "system"));
        }
        if (profile.has(ChatHabit.COMPLETION_CAP)
                && profile.capabilities().thinking() != ModelCapabilities.Thinking.NONE) {
            JsonTrees.rename(request, "max_tokens", "max_completion_tokens");
        }
        adaptReasoningContent();
        if (profile.has(ChatHabit.SHORT_CALL_IDS)) {
            replaceCallIds(ToolCallIds::shorten);
        } else if (profile.has(ChatHabit.OPENAI_VALIDATION)) {
            replaceCallIds(id -> id.length() > ToolCallIds.MAX_CHARS ? ToolCallIds.normalize(id) : id);
        }
        if (profile.has(ChatHabit.NO_USER_AFTER_TOOL)) {
            separateUserFromTool();
        }
        if (profile.has(ChatHabit.MISTRAL_FORMS)) {
            MistralForms.fromStandard(request);
        }
    }

    /**
     * A server that has refused the request's reasoning state loses the details, which another model issued, and gets
     * the reasoning field on each turn, in case that is what it wants.
     */
    void adaptReasoningContent() {
        boolean takesEmpty = profile.has(ChatHabit.NEEDS_REASONING_CONTENT);
        if (profile.reasoningStateRejected()) {
            messages.forEach(message -> message.remove(ReasoningDetails.FIELD));
        }
        if (profile.has(ChatHabit.NO_REASONING_CONTENT)) {
            messages.forEach(message -> message.remove(List.of(ChatCodec.REASONING_FIELD, ReasoningDetails.FIELD)));
        } else if (takesEmpty || profile.has(ChatHabit.NEEDS_REASONING_TEXT) || profile.reasoningStateRejected()) {
            messagesOf("assistant")
                    .filter(message ->
                            Json.text(message, ChatCodec.REASONING_FIELD).isEmpty())
                    .forEach(message -> message.put(ChatCodec.REASONING_FIELD, takesEmpty ? "" : " "));
        }
    }

    private void adaptReasoningSwitch() {
        String effort = Json.text(request, "reasoning_effort");
        if (effort.isEmpty()) {
            return;
        }
        boolean enabled = !effort.equals(ReasoningEffort.NONE.label());
        if (profile.has(ChatHabit.ENABLE_THINKING)) {
            request.put("enable_thinking", enabled).remove("reasoning_effort");
        } else if (profile.has(ChatHabit.THINKING_TYPE) || (!enabled && profile.has(ChatHabit.THINKING_TYPE_FOR_OFF))) {
            request.remove("reasoning_effort");
            request.set("thinking", JsonTrees.objectOfType(enabled ? "enabled" : "disabled"));
        }
    }

    private void replaceCallIds(UnaryOperator<String> replacement) {
        for (ObjectNode message : messages) {
            if (message.path("tool_call_id").isString()) {
                message.put("tool_call_id", replacement.apply(Json.text(message, "tool_call_id")));
            }
            JsonTrees.objectsIn(message.path("tool_calls")).stream()
                    .filter(call -> call.path("id").isString())
                    .forEach(call -> call.put("id", replacement.apply(Json.text(call, "id"))));
        }
    }

    /** The user's words are not added to the tool's result, because a model trusts a result less than its user. */
    private void separateUserFromTool() {
        if (!(request.path("messages") instanceof ArrayNode given)) {
            return;
        }
        ArrayNode separated = request.putArray("messages");
        String previousRole = "";
        for (JsonNode message : given) {
            String role = Json.text(message, "role");
            if (role.equals("user") && previousRole.equals("tool")) {
                separated.addObject().put("role", "assistant").put("content", "I have the results.");
            }
            separated.add(message);
            previousRole = role;
        }
    }

    private Stream<ObjectNode> messagesOf(String role) {
        return messages.stream().filter(message -> Json.text(message, "role").equals(role));
    }
}
