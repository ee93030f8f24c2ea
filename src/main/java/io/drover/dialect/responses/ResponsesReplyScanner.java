package io.drover.dialect.responses;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;

final class ResponsesReplyScanner extends ReplyScanner {
    private String type = "";
    private boolean failed;

    @Override
    protected StreamEventKind read(JsonCursor json) {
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
                ? StreamEventKind.ERROR
                : switch (type) {
                    case "error", "response.failed" -> StreamEventKind.ERROR;
                    case "response.completed", "response.incomplete" -> StreamEventKind.TERMINAL;
                    case "keepalive" -> StreamEventKind.PING;
                    case "response.created", "response.in_progress", "response.queued" -> StreamEventKind.FRAMING;
                    default -> type.startsWith("response.") ? StreamEventKind.CONTENT : StreamEventKind.FRAMING;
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
