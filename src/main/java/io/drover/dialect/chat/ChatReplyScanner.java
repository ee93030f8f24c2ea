package io.drover.dialect.chat;

import io.drover.conversation.HostedTool;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.OpenAiUsageShape;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.json.JsonCursor;
import io.drover.dialect.sse.SseEvent;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/** Scans a Chat, completions or embeddings reply for its progress and its token counts. */
final class ChatReplyScanner extends ReplyScanner {
    private final Set<StreamEventKind> seenKinds = EnumSet.noneOf(StreamEventKind.class);

    /** Some servers repeat a choice's finish reason, so the choices are told apart by index. */
    private final Set<Long> finishedChoices = new HashSet<>();

    private final int choices;
    private final boolean readsPlainText;
    private long choiceIndex;
    private boolean choiceFinished;
    private boolean hasChoices;
    private boolean hasAnnotations;

    /** @param readsPlainText whether the output is in each choice's {@code text}, which in Chat only repeats the message */
    ChatReplyScanner(int choices, boolean readsPlainText) {
        this.readsPlainText = readsPlainText;
        this.choices = choices;
    }

    /** Perplexity, MiniMax and others send no {@code [DONE]}. */
    @Override
    public boolean canEndWithoutTerminalEvent() {
        return finishedChoices.size() >= choices;
    }

    @Override
    public StreamEventKind onEvent(SseEvent event) {
        return event.isDone() ? StreamEventKind.TERMINAL : super.onEvent(event);
    }

    @Override
    protected StreamEventKind read(JsonCursor json) {
        seenKinds.clear();
        hasChoices = false;
        json.forEachMember(name -> {
            switch (name) {
                case "choices" -> json.forEachItem(() -> readChoice(json));
                case "data" -> json.forEachItem(this::markAnswered);
                case "id" -> readResponseId(json);
                case "model" -> readModel(json);
                case "usage" -> {
                    addKindIf(StreamEventKind.USAGE, json.isObject());
                    readTokenCounts(json);
                }
                case "service_tier" -> onServiceTier(json.text());
                case "error" -> addKindIf(StreamEventKind.ERROR, !json.isNull());
                // MiniMax reports its errors here, with status 200.
                case "base_resp" ->
                    json.onMember("status_code", () -> addKindIf(StreamEventKind.ERROR, json.asCount() != 0));
                default -> {}
            }
        });
        if (seenKinds.contains(StreamEventKind.ERROR)) {
            return StreamEventKind.ERROR;
        }
        if (seenKinds.contains(StreamEventKind.CLOSING)) {
            return StreamEventKind.CLOSING;
        }
        if (seenKinds.contains(StreamEventKind.CONTENT)) {
            return StreamEventKind.CONTENT;
        }
        return seenKinds.contains(StreamEventKind.USAGE) && !hasChoices
                ? StreamEventKind.USAGE
                : StreamEventKind.FRAMING;
    }

    private void readChoice(JsonCursor json) {
        hasChoices = true;
        choiceIndex = 0;
        choiceFinished = false;
        markAnswered();
        json.forEachMember(name -> {
            switch (name) {
                case "delta", "message" -> json.forEachMember(part -> readMessagePart(part, json));
                case "text" -> addKindIf(StreamEventKind.CONTENT, readsPlainText && readOutput(json));
                case "index" -> choiceIndex = json.asCount();
                case "finish_reason" -> readFinishReason(json.text());
                default -> {}
            }
        });
        if (choiceFinished) {
            finishedChoices.add(Math.min(choiceIndex, choices - 1));
        }
    }

    private void readFinishReason(String reason) {
        if (!reason.isEmpty()) {
            choiceFinished = true;
            setFinishReason(reason);
            seenKinds.add(ChatFinishReasons.isFailure(reason) ? StreamEventKind.ERROR : StreamEventKind.CLOSING);
        }
    }

    private void readMessagePart(String part, JsonCursor json) {
        boolean hasOutput = !part.equals("role") && readOutput(json);
        hasAnnotations |= hasOutput && part.equals("annotations");
        addKindIf(StreamEventKind.CONTENT, hasOutput);
    }

    private void addKindIf(StreamEventKind kind, boolean present) {
        if (present) {
            seenKinds.add(kind);
        }
    }

    @Override
    protected Usage usage() {
        return OpenAiUsageShape.CHAT.usageOf(usageFields());
    }

    @Override
    public long reasoningTokens() {
        return OpenAiUsageShape.CHAT.reasoningTokensOf(usageFields());
    }

    @Override
    protected UsageDetails.MediaTokens mediaTokens() {
        return OpenAiUsageShape.CHAT.mediaTokensOf(usageFields());
    }

    /** OpenAI's search models count no searches. They charge for one in each call, and its citations are the sign of it. */
    @Override
    protected long usesOf(HostedTool tool) {
        return tool == HostedTool.WEB_SEARCH
                ? Math.max(OpenAiUsageShape.webSearchesOf(usageFields()), hasAnnotations ? 1 : 0)
                : 0;
    }
}
