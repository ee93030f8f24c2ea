package io.drover.dialect.gemini;

import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.JsonCursor;

/** Scans a Gemini reply for its progress and its token counts. */
final class GeminiReplyScanner extends ReplyScanner {
    private int unfinishedCandidates;
    private boolean hasContent;
    private boolean hasUsage;
    private boolean failed;

    GeminiReplyScanner(int candidates) {
        this.unfinishedCandidates = candidates;
    }

    @Override
    protected StreamEventKind read(JsonCursor json) {
        hasContent = false;
        hasUsage = false;
        json.forEachMember(name -> {
            switch (name) {
                case "candidates" ->
                    json.forEachItem(() -> {
                        markAnswered();
                        json.forEachMember(member -> readCandidate(member, json));
                    });
                case "embedding", "embeddings", "totalTokens" -> markAnswered();
                case "promptFeedback" ->
                    json.onMember("blockReason", () -> {
                        markAnswered();
                        unfinishedCandidates = 0;
                    });
                case "error" -> failed = !json.isNull();
                case "usageMetadata" -> {
                    hasUsage = true;
                    readTokenCounts(json);
                }
                default -> {}
            }
        });
        if (failed) {
            return StreamEventKind.ERROR;
        }
        if (canEndWithoutTerminalEvent()) {
            // The token counts may follow in a separate chunk.
            return hasUsage ? StreamEventKind.TERMINAL : StreamEventKind.CLOSING;
        }
        return hasContent ? StreamEventKind.CONTENT : StreamEventKind.FRAMING;
    }

    private void readCandidate(String member, JsonCursor json) {
        if (member.equals("content")) {
            json.onMember(
                    "parts",
                    () -> json.forEachItem(() -> json.forEachMember(
                            part -> hasContent |= !part.equals("thoughtSignature") && readOutput(json))));
        } else if (member.equals("finishReason") && !json.text().isEmpty()) {
            unfinishedCandidates--;
        }
    }

    @Override
    public boolean canEndWithoutTerminalEvent() {
        return unfinishedCandidates <= 0;
    }

    @Override
    protected Usage usage() {
        long read = tokenCount("cachedContentTokenCount");
        return new Usage(
                tokenCount("promptTokenCount") + tokenCount("toolUsePromptTokenCount") - read,
                tokenCount("candidatesTokenCount") + tokenCount("thoughtsTokenCount"),
                read,
                0,
                0);
    }
}
