package io.drover.dialect.responses;

import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.JsonCursor;

/** Scans a Responses reply for its progress, its token counts and its stored id. */
final class ResponsesReplyScanner extends ReplyScanner {
    private String type = "";
    private boolean failed;

    @Override
    protected StreamEventKind read(JsonCursor json) {
        type = "";
        failed = false;
        json.forEachMember(name -> {
            switch (name) {
                case "type" -> type = json.text();
                case "delta" -> readOutput(json);
                case "output" -> {
                    markAnswered();
                    readOutput(json);
                }
                case "input_tokens" -> markAnswered();
                case "response" -> {
                    markAnswered();
                    json.forEachMember(member -> readResponse(member, json));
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
            case "id" -> setStoredId(json.text());
            case "model" -> readModel(json);
            case "usage" -> readTokenCounts(json);
            case "error" -> failed = !json.isNull();
            default -> {}
        }
    }

    @Override
    protected Usage usage() {
        long read = tokenCount("cached_tokens");
        long written = tokenCount("cache_write_tokens");
        long writtenLong = tokenCount("ttl_12h_tokens");
        return new Usage(
                tokenCount("input_tokens") - read - written,
                tokenCount("output_tokens"),
                read,
                written - writtenLong,
                writtenLong);
    }
}
