package io.drover.gateway.filter.attempt;

import static java.util.Objects.requireNonNull;

import io.drover.common.Operation;
import io.drover.conversation.Usage;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.codec.Translation;
import io.drover.dialect.sse.SseEvent;
import io.drover.gateway.body.ParseMemoryBudget;
import io.drover.gateway.call.Attempt;
import io.drover.gateway.call.ReplyTranslator;
import java.util.List;

/** Carries the reply to a translated request back into the caller's dialect. */
record DialectReplyTranslator(Translation translation, Attempt attempt, ParseMemoryBudget trees)
        implements ReplyTranslator {

    @Override
    public long costOfWhole(byte[] body) {
        return trees.costIfLarge(body, ParseMemoryBudget::costOf);
    }

    @Override
    public long keptBytes() {
        return translation.keptBytes();
    }

    @Override
    public long endingBytes() {
        return translation.endingBytes();
    }

    @Override
    public byte[] whole(byte[] body) {
        return attempt.call().endpoint().operation() == Operation.COUNT_TOKENS
                ? translation.count(body)
                : translation.whole(body, usage(), watch().reasoningTokens());
    }

    @Override
    public List<SseEvent> events(List<SseEvent> events) {
        return trees.unpacking(events, () -> translation.events(events));
    }

    @Override
    public List<SseEvent> ending(List<SseEvent> events) {
        return trees.unpacking(events, () -> translation.ending(events, usage(), watch().reasoningTokens()));
    }

    private Usage usage() {
        return attempt.tariff().usageOf(watch(), true);
    }

    private ReplyScanner watch() {
        return requireNonNull(attempt.watch());
    }
}
