package io.drover.dialect.responses;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.drover.common.FailureKind;
import io.drover.dialect.codec.ReasoningEnvelope;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.json.LazyJsonObject;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.node.StringNode;

/** Takes the items out of Responses requests and replies, and puts them into others. Items stay JSON, and no tree is built. */
public final class ResponsesItems {
    /** Each item is an array of its own, so a body of tiny items would take many times its size. */
    private static final int MAX_ITEMS = 100_000;

    private ResponsesItems() {}

    /** Returns the items of {@code input}. A plain string is one message of the user's. */
    public static List<byte[]> inputOf(LazyJsonObject request) {
        byte[] input = request.getBytes("input");
        return input[0] == '"' ? List.of(enclose("{\"role\":\"user\",\"content\":", input, "}")) : split(input);
    }

    public static List<byte[]> outputOf(LazyJsonObject response) {
        return split(response.getBytes("output"));
    }

    /** Returns the request with these items as its whole input, so that it continues no stored state. */
    public static byte[] withInput(byte[] request, List<byte[]> items) {
        LazyJsonObject edited = new LazyJsonObject(request);
        edited.remove("previous_response_id");
        edited.remove("conversation");
        edited.setBytes("input", join(items));
        return edited.toBytes();
    }

    /** Returns the items of a list. A JSON null has none. */
    public static List<byte[]> split(byte[] list) {
        List<byte[]> items = new ArrayList<>();
        try (JsonCursor json = new JsonCursor(list, 0, list.length)) {
            if (!json.isArray() && !json.isNull()) {
                throw FailureKind.BAD_REQUEST.because("The items must be given as a list.");
            }
            json.forEachItem(() -> {
                if (!json.isObject()) {
                    throw FailureKind.BAD_REQUEST.because("Each item must be a JSON object.");
                }
                if (items.size() == MAX_ITEMS) {
                    throw FailureKind.TOO_LARGE.because("A history may have " + MAX_ITEMS + " items at most.");
                }
                items.add(Arrays.copyOfRange(list, json.startOffset(), json.skipToEnd()));
            });
        }
        return items;
    }

    public static byte[] join(List<byte[]> items) {
        int size = items.stream().mapToInt(item -> item.length + 1).sum();
        byte[] list = new byte[Math.max(2, size + 1)];
        int position = 0;
        for (byte[] item : items) {
            list[position++] = ',';
            System.arraycopy(item, 0, list, position, item.length);
            position += item.length;
        }
        list[0] = '[';
        list[list.length - 1] = ']';
        return list;
    }

    /**
     * Returns the items in a form that any provider account takes. OpenAI looks up the id of an item, so ids are removed,
     * and so is reasoning whose state only the account that made it has.
     */
    public static List<byte[]> selfContained(List<byte[]> items) {
        List<byte[]> kept = new ArrayList<>(items.size());
        for (byte[] bytes : items) {
            LazyJsonObject item = new LazyJsonObject(bytes);
            String type = item.getText("type");
            if (type.matches("message|(function|custom_tool)_call(_output)?")) {
                kept.add(item.remove("id") ? item.toBytes() : bytes);
            } else if (!type.equals("reasoning")
                    || !item.getText(ResponsesCodec.ENCRYPTED_CONTENT_FIELD).isEmpty()
                    || item.getBytes("content").length > "null".length()) {
                kept.add(bytes);
            }
        }
        return kept;
    }

    /**
     * Returns the items as OpenAI lists them: each has a type and an id, and a message's content is a list of parts.
     *
     * @param seed makes the ids that are added unique. The same seed gives the same ids.
     */
    public static List<byte[]> asListed(List<byte[]> items, String seed) {
        List<byte[]> listed = new ArrayList<>(items.size());
        for (byte[] bytes : items) {
            LazyJsonObject item = new LazyJsonObject(bytes);
            boolean isMessage = item.has("role") && item.getText("type").matches("|message");
            if (isMessage) {
                completeMessage(item);
            }
            if (item.getText("id").isEmpty()) {
                String prefix = (isMessage ? "msg" : "item") + ReasoningEnvelope.GENERATED_ID_MARKER;
                item.set("id", StringNode.valueOf(prefix + seed + listed.size()));
            }
            listed.add(item.toBytes());
        }
        return listed;
    }

    public static String idOf(byte[] item) {
        return new LazyJsonObject(item).getText("id");
    }

    private static void completeMessage(LazyJsonObject message) {
        message.set("type", StringNode.valueOf("message"));
        byte[] content = message.getBytes("content");
        if (content[0] == '"') {
            String opening = message.getText("role").equals("assistant")
                    ? "[{\"type\":\"output_text\",\"annotations\":[],\"text\":"
                    : "[{\"type\":\"input_text\",\"text\":";
            message.setBytes("content", enclose(opening, content, "}]"));
        }
    }

    private static byte[] enclose(String opening, byte[] json, String closing) {
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(opening.getBytes(UTF_8), json, closing.getBytes(UTF_8)));
    }
}
