package io.drover.dialect.responses;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ReplyWatch;
import io.drover.dialect.Signal;

final class ResponsesWatch extends ReplyWatch {
    private String type = "";
    private boolean failed;

    @Override
    protected Signal read(JsonCursor json) {
        type = "";
        failed = false;
        json.members(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "delta" -> readOutput(json);
                case "output" -> {
                    answered();
                    readOutput(json);
                }
                case "input_tokens" -> answered();
                case "response" -> {
                    answered();
                    json.members(member -> readResponse(member, json));
                }
                default -> readResponse(name, json);
            }
        });
        return failed
                ? Signal.ERROR
                : switch (type) {
                    case "error", "response.failed" -> Signal.ERROR;
                    case "response.completed", "response.incomplete" -> Signal.TERMINAL;
                    case "keepalive" -> Signal.PING;
                    case "response.created", "response.in_progress", "response.queued" -> Signal.FRAMING;
                    default -> type.startsWith("response.") ? Signal.CONTENT : Signal.FRAMING;
                };
    }

    private void readResponse(String member, JsonCursor json) {
        switch (member) {
            case "id" -> storedAs(json.text());
            case "model" -> readModel(json);
            case "usage" -> readCounts(json);
            case "error" -> failed = !json.isNull();
            default -> {}
        }
    }

    @Override
    protected Usage usage() {
        long read = count("cached_tokens");
        long written = count("cache_write_tokens");
        long writtenLong = count("ttl_12h_tokens");
        return new Usage(
                count("input_tokens") - read - written,
                count("output_tokens"),
                read,
                written - writtenLong,
                writtenLong);
    }
}
