package io.drover.dialect.gemini;

import io.drover.conversation.Usage;
import io.drover.dialect.JsonCursor;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;

final class GeminiReplyScanner extends ReplyScanner {
    private int unfinished;
    private boolean content;
    private boolean counted;
    private boolean failed;

    GeminiReplyScanner(int candidates) {
        this.unfinished = candidates;
    }

    @Override
    protected StreamEventKind read(JsonCursor json) {
        content = false;
        counted = false;
        json.members(name -> {
            switch (name) {
                case "candidates" ->
                    json.items(() -> {
                        answered();
                        json.members(member -> readCandidate(member, json));
                    });
                case "embedding", "embeddings", "totalTokens" -> answered();
                case "promptFeedback" ->
                    json.member("blockReason", () -> {
                        answered();
                        unfinished = 0;
                    });
                case "error" -> failed = !json.isNull();
                case "usageMetadata" -> {
                    counted = true;
                    readCounts(json);
                }
                default -> {}
            }
        });
        if (failed) {
            return StreamEventKind.ERROR;
        }
        if (mayEndHere()) {
            // The counts may follow in a chunk of their own.
            return counted ? StreamEventKind.TERMINAL : StreamEventKind.CLOSING;
        }
        return content ? StreamEventKind.CONTENT : StreamEventKind.FRAMING;
    }

    private void readCandidate(String member, JsonCursor json) {
        if (member.equals("content")) {
            json.member(
                    "parts",
                    () -> json.items(() ->
                            json.members(part -> content |= !part.equals("thoughtSignature") && readOutput(json))));
        } else if (member.equals("finishReason") && !json.text().isEmpty()) {
            unfinished--;
        }
    }

    @Override
    public boolean mayEndHere() {
        return unfinished <= 0;
    }

    @Override
    protected Usage usage() {
        long read = count("cachedContentTokenCount");
        return new Usage(
                count("promptTokenCount") + count("toolUsePromptTokenCount") - read,
                count("candidatesTokenCount") + count("thoughtsTokenCount"),
                read,
                0,
                0);
    }
}
