package io.drover.dialect.converse;

import io.drover.conversation.ServiceTier;
import io.drover.conversation.Usage;
import io.drover.conversation.UsageDetails;
import io.drover.dialect.ReplyScanner;
import io.drover.dialect.StreamEventKind;
import io.drover.dialect.UsageFields;
import io.drover.dialect.json.JsonCursor;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Scans a Converse reply for its progress and its token counts. A stream has no terminal event of its own: it is
 * complete once it has given both its stop reason and its metadata.
 */
final class ConverseReplyScanner extends ReplyScanner {
    private StreamEventKind kind = StreamEventKind.FRAMING;
    private boolean stopped;
    private boolean hasMetadata;
    private @Nullable ServiceTier latencyTier;

    @Override
    protected StreamEventKind read(JsonCursor json) {
        kind = StreamEventKind.FRAMING;
        json.forEachMember(name -> {
            switch (name) {
                case "output" ->
                    json.onMember("message", () -> {
                        markAnswered();
                        json.onMember("content", () -> readOutput(json));
                    });
                case "messageStart" -> markAnswered();
                case "contentBlockStart" -> kind = StreamEventKind.CONTENT;
                case "contentBlockDelta" -> json.onMember("delta", () -> readDelta(json));
                case "messageStop" -> {
                    markAnswered();
                    json.forEachMember(member -> readEnding(member, json));
                    stopped = true;
                    kind = hasMetadata ? StreamEventKind.TERMINAL : StreamEventKind.CLOSING;
                }
                case "metadata" -> {
                    json.forEachMember(member -> readEnding(member, json));
                    hasMetadata = true;
                    kind = stopped ? StreamEventKind.TERMINAL : StreamEventKind.USAGE;
                }
                default -> readEnding(name, json);
            }
        });
        return kind;
    }

    /** The answer is whole at its stop reason. If the counts that follow it are lost, they are estimated. */
    @Override
    public boolean canEndWithoutTerminalEvent() {
        return stopped;
    }

    /** Some models begin with an empty delta, after which another target can still take over. */
    private void readDelta(JsonCursor json) {
        kind = readOutput(json) ? StreamEventKind.CONTENT : StreamEventKind.FRAMING;
    }

    /** Reads a member that is at the top of a whole reply, and in one of the last two events of a stream. */
    private void readEnding(String name, JsonCursor json) {
        switch (name) {
            case "stopReason" -> setFinishReason(json.text());
            case "performanceConfig" -> json.onMember("latency", () -> latencyTier = ServiceTier.named(json.text()));
            case "usage" -> readTokenCounts(json);
            case "serviceTier" -> json.onMember("type", () -> onServiceTier(json.text()));
            default -> {}
        }
    }

    @Override
    public UsageDetails usageDetails() {
        UsageDetails details = super.usageDetails();
        if (latencyTier == null) {
            return details;
        }
        Set<ServiceTier> tiers = EnumSet.of(latencyTier);
        tiers.addAll(details.tiers());
        return new UsageDetails(details.media(), tiers, details.toolUses(), details.reportedUsd());
    }

    /** Converse counts the tokens that were read from or written to the cache outside {@code inputTokens}. */
    @Override
    protected Usage usage() {
        UsageFields usage = usageFields();
        long writtenLong = usage.items("cacheDetails").stream()
                .filter(detail -> detail.text("ttl").equals("1h"))
                .mapToLong(detail -> detail.count("inputTokens"))
                .sum();
        return new Usage(
                usage.count("inputTokens"),
                usage.count("outputTokens"),
                usage.count("cacheReadInputTokens"),
                usage.count("cacheWriteInputTokens") - writtenLong,
                writtenLong);
    }
}
