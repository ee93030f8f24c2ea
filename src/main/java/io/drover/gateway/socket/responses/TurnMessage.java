package io.drover.gateway.socket.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.FailureKind;
import io.drover.dialect.json.ByteRange;
import io.drover.dialect.json.Json;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.json.JsonTrees;
import io.drover.gateway.call.StorableText;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** A {@code response.create} message. It is read without a tree, and its members keep their bytes in the request. */
final class TurnMessage {

    private static final int MAX_ID_LENGTH = 256;

    /** These members are about the socket or the history, so they are left out of the request or written anew. */
    private static final Set<String> REPLACED_MEMBERS =
            Set.of("type", "generate", "stream", "stream_id", "background", "previous_response_id", "input", "include");

    private static final String REASONING_STATE = "reasoning.encrypted_content";

    private final byte[] bytes;
    private final Set<String> replaced = new HashSet<>();

    /** The runs of members that pass unchanged. Each begins with a comma, unless it opens the message. */
    private final List<ByteRange> keptRuns = new ArrayList<>();

    private final int firstMemberOffset;
    private int offset;

    private String type = "";
    private String model = "";
    private String streamId = "";
    private String previousId = "";
    private ByteBuffer inputItems = ByteBuffer.allocate(0);
    private ByteBuffer includeItems = ByteBuffer.allocate(0);
    private boolean stored = true;
    private boolean warmUp;
    private boolean hasCacheKey;
    private boolean hasConversation;
    private boolean includesReasoningState;
    private boolean setsReasoning;
    private boolean codexLite;

    /** @throws CallFailure if the message is not a JSON object, or a member that the socket reads is malformed */
    TurnMessage(byte[] bytes) {
        this.bytes = bytes;
        try (JsonCursor json = JsonCursor.truncatingLongStrings(bytes, 0, bytes.length)) {
            require(json.isObject(), "A message must be a JSON object.");
            firstMemberOffset = json.startOffset() + 1;
            offset = firstMemberOffset;
            json.forEachMember(name -> {
                read(name, json);
                endMember(name, json.skipToEnd());
            });
            require(!json.hasMore(), "The message has more text after its JSON object.");
        } catch (JacksonException e) {
            throw FailureKind.BAD_REQUEST.because("The message is not valid JSON in UTF-8: " + Json.describeError(e));
        }
    }

    /** Checks the message once its {@link #streamId} is known, so that a refusal can name that. */
    void validate() {
        require(type.equals("response.create"), "The only \"type\" of message that Drover takes is response.create.");
    }

    int size() {
        return bytes.length;
    }

    String model() {
        return model;
    }

    /** Returns an empty string if the message has none, as {@link #previousId} does. */
    String streamId() {
        return streamId;
    }

    String previousId() {
        return previousId;
    }

    boolean isStored() {
        return stored;
    }

    boolean isWarmUp() {
        return warmUp;
    }

    /** Returns whether Codex marks the turn as having its tools among the input, which over HTTP it does in a header. */
    boolean isCodexLite() {
        return codexLite;
    }

    boolean hasCacheKey() {
        return hasCacheKey;
    }

    boolean hasConversation() {
        return hasConversation;
    }

    /** Returns the input as items joined by commas, or an empty buffer. */
    ByteBuffer inputItems() {
        return inputItems.duplicate();
    }

    /**
     * Returns the pieces of a streamed request that has this message's settings.
     *
     * @param items runs of input items, none of which is empty
     * @param storedId the stored response that the items follow, or an empty string
     */
    List<ByteBuffer> toRequest(List<ByteBuffer> items, String storedId) {
        ObjectNode added = Json.object().put("stream", true);
        JsonTrees.putUnlessEmpty(added, "previous_response_id", storedId);
        String head = added.toString();
        List<ByteBuffer> pieces = new ArrayList<>(List.of(UTF_8.encode(head.substring(0, head.length() - 1))));
        addList(pieces, "input", items);
        List<ByteBuffer> include = include();
        if (!include.isEmpty()) {
            addList(pieces, "include", include);
        }
        for (ByteRange run : keptRuns) {
            if (run.from() == firstMemberOffset) {
                pieces.add(UTF_8.encode(","));
            }
            pieces.add(slice(run.from(), run.to()));
        }
        pieces.add(UTF_8.encode("}"));
        return pieces;
    }

    /** Later turns need the reasoning state, which OpenAI returns only on request, and only for a model that reasons. */
    private List<ByteBuffer> include() {
        List<ByteBuffer> runs = new ArrayList<>();
        if (includeItems.hasRemaining()) {
            runs.add(includeItems.duplicate());
        }
        if (setsReasoning && !includesReasoningState) {
            runs.add(UTF_8.encode('"' + REASONING_STATE + '"'));
        }
        return runs;
    }

    private static void addList(List<ByteBuffer> pieces, String name, List<ByteBuffer> runs) {
        pieces.add(UTF_8.encode(",\"" + name + "\":["));
        for (int i = 0; i < runs.size(); i++) {
            if (i > 0) {
                pieces.add(UTF_8.encode(","));
            }
            pieces.add(runs.get(i));
        }
        pieces.add(UTF_8.encode("]"));
    }

    private void read(String name, JsonCursor json) {
        switch (name) {
            case "type" -> type = json.text();
            case "model" -> model = StorableText.of(json.text());
            case "stream_id" -> streamId = readId(name, json);
            case "previous_response_id" -> previousId = readId(name, json);
            case "input" -> readInput(json);
            case "generate" -> {
                require(json.isBoolean() || json.isNull(), "\"generate\" must be true or false.");
                warmUp = json.isBoolean() && !json.isTrue();
            }
            case "prompt_cache_key" -> hasCacheKey = !json.text().isEmpty();
            case "conversation" -> hasConversation = !json.isNull();
            case "client_metadata" ->
                json.onMember(
                        "ws_request_header_x_openai_internal_codex_responses_lite",
                        () -> codexLite = json.text().equals("true"));
            case "include" -> readInclude(json);
            case "store" -> stored = json.isTrue() || !json.isBoolean();
            case "reasoning" -> setsReasoning = json.isObject();
            default -> {}
        }
    }

    private void readInput(JsonCursor json) {
        require(json.isText() || json.isArray() || json.isNull(), "\"input\" must be a string or a list.");
        int from = json.startOffset();
        if (json.isText()) {
            inputItems = ByteBuffer.wrap(ByteBufUtil.getBytes(Unpooled.wrappedBuffer(
                    UTF_8.encode("{\"role\":\"user\",\"content\":"),
                    slice(from, json.skipToEnd()),
                    UTF_8.encode("}"))));
        } else if (json.isArray()) {
            inputItems = itemsOfList(from, json.skipToEnd());
        }
    }

    private void readInclude(JsonCursor json) {
        require(json.isArray() || json.isNull(), "\"include\" must be a list.");
        if (json.isArray()) {
            int from = json.startOffset();
            json.forEachItem(() -> includesReasoningState |= json.text().equals(REASONING_STATE));
            includeItems = itemsOfList(from, json.skipToEnd());
        }
    }

    private ByteBuffer itemsOfList(int from, int to) {
        int first = from + 1;
        while (Character.isWhitespace(bytes[first])) {
            first++;
        }
        return slice(first, to - 1);
    }

    private void endMember(String name, int end) {
        if (REPLACED_MEMBERS.contains(name)) {
            require(replaced.add(name), "\"" + name + "\" must be given once.");
        } else {
            int last = keptRuns.size() - 1;
            boolean continuesRun = last >= 0 && keptRuns.get(last).to() == offset;
            keptRuns.add(new ByteRange(continuesRun ? keptRuns.remove(last).from() : offset, end));
        }
        offset = end;
    }

    private ByteBuffer slice(int from, int to) {
        return ByteBuffer.wrap(bytes, from, to - from).slice();
    }

    private static String readId(String name, JsonCursor json) {
        require(
                json.isNull() || (json.isText() && json.text().length() <= MAX_ID_LENGTH),
                "\"" + name + "\" must be a string of at most " + MAX_ID_LENGTH + " characters.");
        return json.text();
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw FailureKind.BAD_REQUEST.because(message);
        }
    }
}
