package io.drover.dialect.messages;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ReplyWatch;
import io.drover.dialect.Signal;

final class MessagesWatch extends ReplyWatch {
    private String type = "";

    @Override
    protected Signal read(JsonCursor json) {
        type = "";
        json.members(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "usage" -> readCounts(json);
                case "message" -> json.member("usage", () -> readCounts(json));
                case "content" -> readOutput(json);
                case "error" -> type = json.isNull() ? type : "error";
                case "delta" ->
                    json.members(part -> {
                        if (!part.equals("type") && !part.equals("signature")) {
                            readOutput(json);
                        }
                    });
                default -> {}
            }
        });
        return switch (type) {
            case "content_block_start", "content_block_delta" -> Signal.CONTENT;
            case "message_delta" -> Signal.CLOSING;
            case "message_stop" -> Signal.TERMINAL;
            case "ping" -> Signal.PING;
            case "error" -> Signal.ERROR;
            default -> Signal.FRAMING;
        };
    }

    @Override
    protected Usage usage() {
        long writtenLong = count("ephemeral_1h_input_tokens");
        return new Usage(
                count("input_tokens"),
                count("output_tokens"),
                count("cache_read_input_tokens"),
                count("cache_creation_input_tokens") - writtenLong,
                writtenLong);
    }
}
