package io.drover.dialect.messages;

import io.drover.conversation.Usage;
import io.drover.dialect.UsageFields;

/** One entry of {@code usage.iterations}, which describes one run of a model within a reply. */
record MessagesUsageIteration(String type, String model, Usage usage) {

    static MessagesUsageIteration of(UsageFields entry) {
        return new MessagesUsageIteration(entry.text("type"), entry.text("model"), MessagesReplyScanner.usageOf(entry));
    }

    boolean hasType(String wanted) {
        return type.equals(wanted);
    }
}
